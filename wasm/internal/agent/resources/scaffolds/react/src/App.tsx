import { type FormEvent, useEffect, useState } from "react";

type Item = { text: string; done: boolean };

export function App() {
  const [items, setItems] = useState<Item[]>(() => JSON.parse(localStorage.getItem("items") ?? "[]"));
  const [text, setText] = useState("");
  useEffect(() => localStorage.setItem("items", JSON.stringify(items)), [items]);

  function add(event: FormEvent) {
    event.preventDefault();
    if (text.trim()) setItems([...items, { text: text.trim(), done: false }]);
    setText("");
  }

  function toggle(chosen: Item) {
    setItems(items.map((item) => (item === chosen ? { ...item, done: !item.done } : item)));
  }

  return (
    <main>
      <h1>To do</h1>
      <form onSubmit={add}>
        <input aria-label="New item" value={text} onChange={(event) => setText(event.target.value)} />
        <button>Add</button>
      </form>
      <p role="status">{items.length ? `${items.filter((item) => !item.done).length} left` : "Nothing yet."}</p>
      {items.map((item, index) => (
        <label key={index}>
          <input type="checkbox" checked={item.done} onChange={() => toggle(item)} /> {item.text}
        </label>
      ))}
    </main>
  );
}
