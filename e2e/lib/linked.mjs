// Links a real folder. No driver can work the browser's picker or its question, so a drop and a setting stand in for them.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./browser.mjs";

/** A new profile, in which a page may write to the folders that it is given. */
export function profileThatAllowsWrites() {
  const profile = temporaryFolder();
  const guards = { file_system_read_guard: 1, file_system_write_guard: 1 };
  const allowed = { profile: { default_content_setting_values: guards } };
  mkdirSync(join(profile, "Default"));
  writeFileSync(join(profile, "Default/Preferences"), JSON.stringify(allowed));
  return profile;
}

/** Runs in the page: the next folder that is dropped becomes the picker's answer. */
function pickWhatIsDropped() {
  const dropped = new Promise((resolve) => {
    const take = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.type === "drop") resolve(event.dataTransfer.items[0].getAsFileSystemHandle());
    };
    for (const type of ["dragenter", "dragover", "drop"]) addEventListener(type, take, { capture: true });
  });
  window.showDirectoryPicker = () => dropped;
}

/** Presses LINK FOLDER and picks `dir`, in a browser with such a profile. */
export async function linkFolder({ page, context }, dir) {
  await page.evaluate(pickWhatIsDropped);
  const session = await context.newCDPSession(page);
  const data = { items: [], files: [dir], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 10, y: 10, data });
  }
  await page.click("#tab-files");
  await page.click("#link-folder");
  await page.getByText("Linked the folder").first().waitFor({ state: "attached" });
}
