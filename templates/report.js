for (const figure of document.querySelectorAll("figure")) {
  const slider = figure.querySelector("input");
  if (!slider) continue;
  const frames = [...figure.querySelectorAll("img")];
  const button = figure.querySelector("button");
  const show = () => {
    frames.forEach((frame, index) => { frame.hidden = index !== slider.valueAsNumber; });
    figure.querySelector("output").textContent = frames[slider.valueAsNumber].dataset.caption;
  };
  let timer = 0;
  slider.addEventListener("input", show);
  button.addEventListener("click", () => {
    clearInterval(timer);
    timer = timer ? 0 : setInterval(() => { slider.value = (slider.valueAsNumber + 1) % frames.length; show(); }, 120);
    button.textContent = timer ? "Pause" : "Play";
  });
  show();
}
