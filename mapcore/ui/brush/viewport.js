// Which part of the drawing is on the stage. Stage positions are in CSS pixels.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Viewport {
  zoom = 1;

  constructor(stage, width, height) {
    Object.assign(this, { stage, width, height, center: [width / 2, height / 2] });
  }

  /** The stage's size, unrounded. */
  get size() {
    const { width, height } = this.stage.getBoundingClientRect();
    return [width, height];
  }

  /** CSS pixels for each pixel of the drawing. */
  get scale() {
    const [width, height] = this.size;
    return this.zoom * Math.min(width / this.width, height / this.height);
  }

  /** Where the drawing's top left corner is on the stage. */
  get origin() {
    const scale = this.scale;
    return this.size.map((side, axis) => side / 2 - this.center[axis] * scale);
  }

  /** Enough to see single pixels. */
  get maxZoom() {
    return Math.max(4, (32 * this.zoom) / this.scale);
  }

  /** The visible pixels: left, top, right, bottom. */
  get box() {
    const [left, top] = this.toDrawing([0, 0]).map(Math.floor);
    const [right, bottom] = this.toDrawing(this.size).map(Math.ceil);
    return [Math.max(left, 0), Math.max(top, 0), Math.min(right, this.width), Math.min(bottom, this.height)];
  }

  toDrawing(position) {
    const { origin, scale } = this;
    return position.map((value, axis) => (value - origin[axis]) / scale);
  }

  /** Zoom by `factor`, and carry the point that is under `from` to `to`. */
  move(factor, from = this.size.map((side) => side / 2), to = from) {
    const point = this.toDrawing(from);
    this.zoom = clamp(this.zoom * factor, 1, this.maxZoom);
    const { size, scale } = this;
    this.center = [this.width, this.height].map((extent, axis) => {
      const margin = Math.min(size[axis] / scale, extent) / 2;
      return clamp(point[axis] + (size[axis] / 2 - to[axis]) / scale, margin, extent - margin);
    });
  }
}
