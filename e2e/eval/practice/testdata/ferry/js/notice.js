export function setUpNotice() {
  document.getElementById("dismiss").addEventListener("click", () => {
    document.getElementById("notice").hidden = true;
  });
}
