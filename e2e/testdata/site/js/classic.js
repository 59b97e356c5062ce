var shopName = "corner";
localStorage.visits = Number(localStorage.getItem("visits")) + 1;
sessionStorage.setItem("pages", Number(sessionStorage.getItem("pages")) + 1);
window.addEventListener("hashchange", function () {
  document.getElementById("route").textContent = "route " + location.hash;
});
