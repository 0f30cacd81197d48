// The two canvases: the photograph with its overlay, and the strokes above them.

const ERASER = 0;
const CRISP_SCALE = 4; // pixels drawn larger than this are shown as squares

async function loadImage(url) {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

class Surface {
  constructor(view) {
    this.view = view;
    this.picture = view.stage.querySelector(".picture").getContext("2d");
    this.ink = view.stage.querySelector(".ink").getContext("2d");
  }

  /** Draw `{image, box, opacity, tints}` pictures, bottom first. The default box is everything. */
  drawPictures(pictures) {
    const { width, height, scale } = this.view;
    const context = this.reset(this.picture);
    context.fillStyle = getComputedStyle(context.canvas).getPropertyValue("--st-background-color");
    context.fillRect(0, 0, width, height);
    for (const { image, box = [0, 0, width, height], opacity = 1, tints } of pictures) {
      const [left, top, right, bottom] = box;
      context.imageSmoothingEnabled = scale < CRISP_SCALE || image.width < right - left;
      context.globalAlpha = opacity;
      if (tints) {
        // Drain the colour below first, or a green tint on red would look brown.
        context.globalCompositeOperation = "saturation";
        context.fillStyle = "grey";
        context.fillRect(0, 0, width, height);
        context.globalCompositeOperation = "source-over";
      }
      context.drawImage(image, left, top, right - left, bottom - top);
    }
  }

  drawStrokes(strokes, classes) {
    this.reset(this.ink);
    for (const stroke of strokes) this.drawStroke(stroke, classes);
  }

  drawStroke({ label, radius, points }, classes) {
    const context = this.ink;
    context.globalCompositeOperation = label === ERASER ? "destination-out" : "source-over";
    context.strokeStyle = context.fillStyle = classes.find((kind) => kind.label === label)?.color ?? "black";
    context.lineWidth = 2 * radius;
    context.lineCap = context.lineJoin = "round";
    context.beginPath();
    if (points.length === 1) {
      context.arc(...points[0], radius, 0, 2 * Math.PI);
      context.fill();
    } else {
      for (const point of points) context.lineTo(...point);
      context.stroke();
    }
  }

  /** Empty a canvas, and make its units the drawing's pixels. */
  reset(context) {
    const { size, scale, origin, width, height } = this.view;
    const { canvas } = context;
    [canvas.width, canvas.height] = size.map((side) => Math.round(side * devicePixelRatio));
    context.scale(canvas.width / size[0], canvas.height / size[1]);
    context.transform(scale, 0, 0, scale, ...origin);
    context.beginPath();
    context.rect(0, 0, width, height);
    context.clip();
    return context;
  }
}
