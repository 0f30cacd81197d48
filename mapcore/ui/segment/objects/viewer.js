// Shows a part of an image, and reports the row and column of a click in the whole image.
export default function ({ parentElement, data, setTriggerValue }) {
  const picture = parentElement.querySelector("img");
  const [left, top, right, bottom] = data.box;
  const pixel = (share, from, to) =>
    Math.max(from, Math.min(to - 1, Math.floor(from + share * (to - from))));

  picture.src = data.url;
  picture.alt = data.alt;
  picture.draggable = false;
  picture.onclick = ({ clientX, clientY }) => {
    const { x, y, width, height } = picture.getBoundingClientRect();
    setTriggerValue("click", [
      pixel((clientY - y) / height, top, bottom),
      pixel((clientX - x) / width, left, right),
    ]);
  };
}
