/** The core's events as the page receives them. wasm/internal/protocol defines each field; Go's nil slices arrive as null. */
declare namespace Core {
  interface Item {
    id: string;
    kind: string;
    text?: string;
    html?: string;
    streaming?: boolean;
    images?: string[];
    card?: Card;
    changes?: Change[];
    actions?: Action[];
  }
  interface Card {
    name: string;
    title?: string;
    summary?: string;
    state: string;
    args?: string;
    result?: string;
    diff?: string;
    code?: string;
    steps?: Item[];
  }
  interface Change {
    path: string;
    kind: string;
    summary?: string;
    diff?: string;
    revert?: Action;
  }
  interface Action {
    label: string;
    command: string;
    args?: unknown;
  }
  interface Transcript {
    items: Item[] | null;
    earlier?: number;
  }
  interface Delta {
    id: string;
    text: string;
    settled?: string;
    open?: string;
  }
  interface Question {
    id: string;
    title: string;
    detail?: string;
    diff?: string;
    code?: string;
    choices: string[];
  }
  interface Lamp {
    state: "notready" | "checking" | "ready" | "busy" | "error";
    text?: string;
    usable: boolean;
  }
  interface Status {
    phase: string;
    since?: number;
    retryAt?: number;
    detail?: string;
    step: number;
    maxSteps: number;
    input: number;
    cached: number;
    output: number;
    context: number;
    window: number;
  }
  interface Settings {
    values: Record<string, any>;
    providers: Provider[];
    models: string[] | null;
    modes: string[] | null;
  }
  interface Provider {
    id: string;
    label: string;
    local: boolean;
    baseUrl: string;
    model: string;
    hasKey: boolean;
  }
  interface Files {
    reset?: boolean;
    put?: { path: string; size: number }[];
    removed?: string[];
  }
  interface Tools {
    tools: Tool[] | null;
  }
  interface Tool {
    name: string;
    description: string;
    gate?: string;
    enabled: boolean;
  }
  interface Todos {
    items: { text: string; status: string }[] | null;
  }
  interface Queue {
    lines: Line[] | null;
  }
  interface Line {
    id: number;
    text: string;
    steer?: boolean;
  }
  interface History {
    lines: string[] | null;
  }
  interface Workspaces {
    active: string;
    list: { id: string; name: string }[];
    undo?: string;
    redo?: string;
    agents?: Agent[] | null;
  }
  interface Agent {
    name: string;
    description: string;
  }
  interface Tasks {
    sessions: Session[] | null;
    spent: number;
    budget: number;
  }
  interface Session {
    id: string;
    name: string;
    agent: string;
    state: "idle" | "working" | "waiting" | "asleep";
    active: boolean;
    cards: TaskCard[] | null;
    problems: string[] | null;
  }
  interface TaskCard {
    name: string;
    description: string;
    status: string;
    interval: number;
    next: number;
    last: number;
    armed: boolean;
    stalled?: boolean;
    note: string;
  }
  /** An event, and the value of the commands trace.own and trace.open. wasm/internal/eval/trace/view.go defines the view. */
  interface Trace {
    title: string;
    own?: boolean;
    reveal?: boolean;
    view?: TraceView;
    checks?: Check[];
  }
  interface TraceView {
    facts: { label: string; value: string }[];
    hints: { rule: string; text: string; events: number[] }[];
    skipped?: string[];
    bars: Bar[];
    rows: Row[];
    note?: string;
  }
  interface Bar {
    label: string;
    event: number;
    cached: number;
    fresh: number;
    output: number;
  }
  interface Row {
    event: number;
    result?: number;
    kind: string;
    label: string;
    title: string;
    detail: string;
    failed?: boolean;
    delegated?: boolean;
    took?: string;
    share?: number;
  }
  interface Check {
    verdict: "passed" | "failed" | "skipped";
    line?: number;
    expected: string;
    found?: string;
    event?: number;
  }
  /** The value of the command prompt.show. */
  interface Prompt {
    parts: PromptPart[] | null;
    bytes: number;
    tokens: number;
    lean: boolean;
  }
  interface PromptPart {
    name: string;
    text: string;
    bytes: number;
    tokens: number;
  }
  /** One entry of the value of the command complete. */
  interface Completion {
    line: string;
    hint: string;
  }
  /** The value of the command storage.usage. */
  interface Usage {
    local: Space;
    database: Space;
    persistent: boolean;
  }
  interface Space {
    used: number;
    capacity: number;
  }
  /** The value of the command files.open. */
  interface Opened {
    kind: "text" | "picture" | "other";
    text?: string;
    why?: string;
    mediaType?: string;
    size: number;
    version: string;
  }
}
