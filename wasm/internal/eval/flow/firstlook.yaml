name: Scripted replay, no model
intent: Show the tools at work without a key. The replies are written out below; the tools really run.
adapter: buttercup
isolated: true
input: "[Scripted replay, no model] Build a page on which I can plant flowers, and check that it works."

expect:
  - order: [write, preview, navigate]
  - called: preview
    with: { path: index.html }
    succeeded: true
  - called: navigate
    with: { action: click, selector: "#plant" }
    succeeded: true
    times: 3
  - file: garden.js
    contains: addEventListener
  - max_steps: 5

replies:
  - text: "**Scripted replay, no model.** These words are recorded, but each tool really runs. First, the files."
    calls:
      - tool: write
        args:
          path: index.html
          content: |
            <!doctype html>
            <html lang="en">
              <title>A small garden</title>
              <style>
                body { margin: 0; height: 100vh; overflow: hidden; font: 28px system-ui, sans-serif;
                  color: #33260a; text-align: center; background: linear-gradient(#cdeaf7, #fffbea 72%, #7fb85a 72%); }
                h1 { margin: 0; padding-top: 8vh; }
                button { padding: 0.5em 1.2em; border: 3px solid; border-radius: 2em; font: inherit; background: #ffd53d; cursor: pointer; }
                svg { position: absolute; bottom: 10vh; height: 30vh; transform-origin: bottom; translate: -50%; animation: grow 0.5s; pointer-events: none; }
                footer { position: absolute; bottom: 2vh; width: 100%; font-size: 0.75em; }
                @keyframes grow { from { scale: 0; } }
              </style>
              <h1>A small garden</h1>
              <p id="count" role="status">Nothing grows yet.</p>
              <button id="plant">Plant a buttercup</button>
              <template id="flower">
                <svg viewBox="0 0 40 90" aria-hidden="true" stroke-linecap="round">
                  <path d="M20 88V22M20 70l10-10" stroke="#2c6a17" stroke-width="3" />
                  <path d="M20 11h0M29 18h0M25 28h0M15 28h0M11 18h0" stroke="#f5c21b" stroke-width="15" />
                  <circle cx="20" cy="21" r="5" fill="#6b4500" />
                </svg>
              </template>
              <footer>Made by a scripted replay, with no model.</footer>
              <script type="module" src="garden.js"></script>
            </html>
      - tool: write
        args:
          path: garden.js
          content: |
            let planted = 0;

            document.querySelector("#plant").addEventListener("click", () => {
              const flower = document.querySelector("#flower").content.firstElementChild.cloneNode(true);
              // Steps of the golden ratio spread the flowers evenly, however many there are.
              flower.style.left = `${8 + ((0.5 + planted * 0.618) % 1) * 84}%`;
              document.body.append(flower);
              planted += 1;
              document.querySelector("#count").textContent = `Buttercups planted: ${planted}`;
            });
  - text: "**Scripted replay.** Now the page is opened in the sandbox, where an agent sees its errors."
    calls:
      - tool: preview
        args: { path: index.html }
  - text: "**Scripted replay.** A page that loads may still not work, so the button is pressed."
    calls:
      - tool: navigate
        args: { action: click, selector: "#plant" }
      - tool: navigate
        args: { action: click, selector: "#plant" }
      - tool: navigate
        args: { action: click, selector: "#plant" }
  - text: >-
      **That was a scripted replay: no model was called.** Plant some more on PREVIEW, read the code on FILES, or see
      each step on TRACE. To build something of your own, connect a model on KEYS.
