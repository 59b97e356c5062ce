/** What the page adds to protocol.d.ts. */
declare namespace Core {
  /** A workspace and one of its chats. Both are "" until the core has started. */
  type Ids = Where & { workspace: string; chat: string };
  type Name = keyof Commands;
  /** The ids are required, so that no control can leave open what it acts on. */
  type Args<K extends Name> = Commands[K]["args"] & Ids;
  type Result<K extends Name> = Commands[K]["answer"];
  type Call<K extends Name> = { [T in K]: { name: T; args: Args<T> } }[K];
  /** The commands whose outcome the core also shows in the transcript. */
  type Reported = { [K in Name]: Result<K> extends Done ? K : never }[Name];

  interface Events {
    /** The core has stopped, and whatever was running with it. */
    restart: {};
  }
}
