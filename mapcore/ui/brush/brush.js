// The canvas's state, its controls and its exchange with board.py, which describes the protocol.

const DEFAULTS = { tool: "paint", label: 1, size: 14, opacity: 50, layer: 0 };
const ZOOM_STEP = 1.6;
const MIN_STEP = 2; // CSS pixels between a stroke's points
const CLOSE_UP_DELAY_MS = 200;

const round = (value) => Math.round(value * 100) / 100;

class Brush {
  history = [];
  layers = [];

  constructor(root, data) {
    this.root = root;
    root.classList.toggle("compact", data.compact);
    this.stage = this.find(".stage");
    this.settings = { ...DEFAULTS, ...JSON.parse(sessionStorage.getItem(data.key)) };
    this.revision = data.revision;
    this.resizing = new ResizeObserver(() => this.drawing && this.moveView(1));
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  /** The chosen class, or the first if that one is gone. */
  get label() {
    const labels = this.drawing.classes.map((kind) => kind.label);
    return labels.includes(this.settings.label) ? this.settings.label : labels[0];
  }

  async receive(data, send) {
    Object.assign(this, { data, send });
    if (data.drawing && data.edition !== this.edition) this.adopt(data.drawing, data.edition);
    // The server goes by the last report, which may be from before this canvas was rebuilt.
    if (!this.drawing || (data.hasPhoto && !data.photo && !this.photoArrived)) this.report();
    if (!this.drawing) return;
    if (data.photo && !this.photoArrived) {
      this.photoArrived = true;
      this.photo = { image: await loadImage(data.photo) };
      this.moveView(1);
    }
    if (data.closeUp && String(data.closeUp.box) === String(this.wantedBox)) {
      this.wantedBox = null;
      this.closeUp = { box: data.closeUp.box, image: await loadImage(data.closeUp.url) };
      this.root.dataset.closeUp = data.closeUp.box;
    }
    const images = await Promise.all(data.layers.map((layer) => loadImage(layer.url)));
    if (this.data === data) {
      this.layers = data.layers.map((layer, index) => ({ ...layer, image: images[index] }));
      this.showLayers();
      this.root.ariaBusy = data.revision < this.revision;
    }
    this.drawPictures();
  }

  adopt(drawing, edition) {
    if (this.drawing) this.history.push(this.drawing);
    else this.start(drawing);
    Object.assign(this, { drawing, edition, stroke: null });
    this.showControls();
    this.drawStrokes();
  }

  start({ width, height }) {
    this.stage.style.aspectRatio = `${width} / ${height}`;
    this.view = new Viewport(this.stage, width, height);
    this.surface = new Surface(this.view);
    listenForGestures(this.stage, this);
    for (const button of this.root.querySelectorAll("button[data-tool]")) {
      button.onclick = () => this.set({ tool: button.dataset.tool });
    }
    for (const name of ["size", "opacity"]) {
      this.find(`#${name}`).value = this.settings[name];
      this.find(`#${name}`).oninput = (event) => this.set({ [name]: event.target.valueAsNumber });
    }
    this.find("#undo").onclick = () => this.undo();
    this.find("#clear").onclick = () => this.change({ strokes: [] });
    this.find("#add").onclick = () => addClass(this);
    this.find("#zoom-in").onclick = () => this.moveView(ZOOM_STEP);
    this.find("#zoom-out").onclick = () => this.moveView(1 / ZOOM_STEP);
    this.find("#fit").onclick = () => this.moveView(0);
  }

  report() {
    this.revision += 1;
    this.root.ariaBusy = true;
    const { revision, edition, drawing, wantedBox } = this;
    this.send("report", { revision, edition, drawing, wantedBox, holdsPhoto: this.photoArrived });
  }

  /** Change the drawing, as one step that can be undone. */
  change(parts) {
    this.history.push(this.drawing);
    this.restore({ ...this.drawing, ...parts });
  }

  /** The history does not outlive a page switch; after one, strokes come off one by one. */
  undo() {
    this.restore(this.history.pop() ?? { ...this.drawing, strokes: this.drawing.strokes.slice(0, -1) });
  }

  restore(drawing) {
    this.drawing = drawing;
    this.report();
    this.showControls();
    this.drawStrokes();
  }

  /** Change settings, which the server never needs to hear of. */
  set(settings) {
    Object.assign(this.settings, settings);
    sessionStorage.setItem(this.data.key, JSON.stringify(this.settings));
    this.showControls();
    this.showLayers();
    this.drawPictures();
  }

  startStroke(position, erasing) {
    if (erasing && this.data.compact) return;
    const label = erasing || this.settings.tool === "erase" ? ERASER : this.label;
    const radius = Number((this.settings.size / 2 / this.view.scale).toPrecision(4));
    this.stroke = { label, radius, points: [] };
    this.extendStroke(position);
  }

  extendStroke(position, isLast = false) {
    const { points } = this.stroke;
    const [x, y] = this.view.toDrawing(position).map(round);
    const last = points.at(-1);
    if (last && Math.hypot(x - last[0], y - last[1]) * this.view.scale <= (isLast ? 0 : MIN_STEP)) return;
    points.push([x, y]);
    this.surface.drawStroke({ ...this.stroke, points: points.slice(-2) }, this.drawing.classes);
  }

  endStroke() {
    const { stroke } = this;
    this.stroke = null;
    if (stroke) this.change({ strokes: [...this.drawing.strokes, stroke] });
  }

  dropStroke() {
    this.stroke = null;
    this.drawStrokes();
  }

  moveView(factor, from, to) {
    if (!this.view.scale) return; // hidden
    this.view.move(this.data.compact ? 1 : factor, from, to);
    this.find("#zoom-out").disabled = this.find("#fit").disabled = this.view.zoom === 1;
    this.drawPictures();
    this.drawStrokes();
    clearTimeout(this.closeUpTimer);
    this.closeUpTimer = setTimeout(() => this.askForCloseUp(), CLOSE_UP_DELAY_MS);
  }

  /** Ask for the visible part if the screen and the original both have more detail than we do. */
  askForCloseUp() {
    const { box, zoom, scale, width } = this.view;
    if (!this.photo || zoom === 1 || String(box) === String(this.closeUp?.box)) return;
    if (this.photo.image.width >= width * Math.min(1, scale * devicePixelRatio)) return;
    this.wantedBox = box;
    this.report();
  }

  drawPictures() {
    const layer = this.layers[this.settings.layer];
    const overlay = layer && { image: layer.image, opacity: this.settings.opacity / 100, tints: true };
    const closeUp = this.view.zoom > 1 && this.closeUp;
    this.surface.drawPictures([this.photo, closeUp, overlay].filter(Boolean));
  }

  drawStrokes() {
    const { strokes, classes } = this.drawing;
    this.surface.drawStrokes(this.stroke ? [...strokes, this.stroke] : strokes, classes);
  }

  showCursor(position) {
    const cursor = this.find(".cursor");
    cursor.hidden = !position || this.settings.tool === "move";
    if (cursor.hidden) return;
    [cursor.style.left, cursor.style.top] = position.map((value) => `${value}px`);
    cursor.style.width = cursor.style.height = `${this.settings.size}px`;
  }

  showControls() {
    const count = this.drawing.strokes.length;
    this.root.dataset.strokes = count;
    this.stage.dataset.tool = this.settings.tool;
    for (const button of this.root.querySelectorAll("button[data-tool]")) {
      button.ariaPressed = button.dataset.tool === this.settings.tool;
    }
    this.find("#undo").disabled = !count && !this.history.length;
    this.find("#clear").disabled = !count;
    showClasses(this);
  }

  showLayers() {
    const group = this.find(".layers");
    while (group.children.length > this.layers.length) group.lastElementChild.remove();
    this.layers.forEach(({ title }, layer) => {
      const button = group.children[layer] ?? group.appendChild(document.createElement("button"));
      button.textContent = title;
      button.ariaPressed = layer === this.settings.layer;
      button.onclick = () => this.set({ layer });
    });
    this.find(".overlay").hidden = !this.layers.length;
    const { problem, hint } = this.data;
    this.find(".hint").textContent = problem ?? this.layers[this.settings.layer]?.hint ?? hint;
    this.find(".hint").classList.toggle("problem", Boolean(problem));
  }
}

const brushes = new WeakMap();

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".brush");
  if (!brushes.has(root)) brushes.set(root, new Brush(root, data));
  const brush = brushes.get(root);
  brush.receive(data, setStateValue);
  brush.resizing.observe(brush.stage);
  return () => {
    brush.resizing.disconnect();
    clearTimeout(brush.closeUpTimer);
  };
}
