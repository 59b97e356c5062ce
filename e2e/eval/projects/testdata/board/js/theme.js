export function setUpTheme() {
  const button = document.getElementById("theme");
  button.addEventListener("click", () => {
    document.body.classList.toggle("dark");
  });
}
