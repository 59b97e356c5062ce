// Generated from wasm/internal/protocol by "make declarations". Do not edit.

/** All that passes between the core and the page. Go's nil slices and maps arrive as null. */
declare namespace Core {
  /** What every event has beside its own fields. One that is about no workspace has neither id. */
  interface Envelope<K> extends Where {
    type: K;
    /** Counts the client's events from 1. */
    seq: number;
  }
  type Event<K extends keyof Events = keyof Events> = { [T in K]: Envelope<T> & Events[T] }[K];

  interface Events {
    "answered": Answered;
    "buffers": Buffers;
    "console": Console;
    "delta": Delta;
    "done": Done;
    "downloads": Downloads;
    "draft": Draft;
    "files": Files;
    "history": History;
    "item": Item;
    "lamp": Lamp;
    "links": Links;
    "modelCalls": ModelCalls;
    "preview": Preview;
    "previewPage": PreviewPage;
    "question": Question;
    "queue": Queue;
    "retract": Retract;
    "settings": Settings;
    "status": Status;
    "tab.activity": TabActivity;
    "tab.models": TabModels;
    "tasks": Tasks;
    "todos": Todos;
    "tools": Tools;
    "trace": Trace;
    "transcript": Transcript;
    "workspaces": Workspaces;
  }

  interface Commands {
    "mcp.add": { args: AddServers; answer: string };
    "answer": { args: Answer; answer: Nothing };
    "storage.legacy": { args: AnswerLegacyOffer; answer: Nothing };
    "preview.clearStorage": { args: ClearPreviewStorage; answer: Nothing };
    "preview.close": { args: ClosePreview; answer: Nothing };
    "complete": { args: Complete; answer: Completion[] | null };
    "configure": { args: Configure; answer: Done };
    "continue": { args: Continue; answer: Done };
    "mcp.control": { args: ControlServer; answer: string };
    "tasks.control": { args: ControlTask; answer: Nothing };
    "tab.copy": { args: CopyTabModel; answer: Nothing };
    "chat.delete": { args: DeleteChat; answer: Done };
    "files.delete": { args: DeleteFile; answer: Nothing };
    "workspace.delete": { args: DeleteWorkspace; answer: Done };
    "buffer.drop": { args: DropBuffer; answer: Nothing };
    "queue.edit": { args: EditLine; answer: Nothing };
    "storage.erase": { args: EraseStorage; answer: Nothing };
    "export": { args: Export; answer: Done };
    "trace.export": { args: ExportTrace; answer: string };
    "preview.fix": { args: FixPreview; answer: Done };
    "files.import": { args: Import; answer: Done };
    "buffer.keep": { args: KeepBuffer; answer: Nothing };
    "link.add": { args: LinkFolder; answer: Done };
    "files.list": { args: ListFiles; answer: string[] | null };
    "tab.list": { args: ListTabModels; answer: Nothing };
    "transcript.earlier": { args: LoadEarlier; answer: Transcript };
    "storage.usage": { args: MeasureStorage; answer: Usage };
    "files.move": { args: MoveFile; answer: Nothing };
    "chat.new": { args: NewChat; answer: Done };
    "workspace.new": { args: NewWorkspace; answer: Done };
    "files.open": { args: OpenFile; answer: Opened };
    "preview.open": { args: OpenPreview; answer: Nothing };
    "trace.open": { args: OpenTrace; answer: Trace };
    "tab.pause": { args: PauseTabModel; answer: Nothing };
    "files.plan": { args: PlanImport; answer: ImportPlan };
    "trace.plan": { args: PlanTrace; answer: Nothing };
    "preview.point": { args: PointInPreview; answer: string };
    "files.bytes": { args: ReadBytes; answer: Blobs };
    "files.read": { args: ReadText; answer: string };
    "reply.recover": { args: RecoverReply; answer: Nothing };
    "redo": { args: Redo; answer: Done };
    "preview.reload": { args: ReloadPreview; answer: Nothing };
    "tab.remove": { args: RemoveTabModel; answer: Nothing };
    "chat.rename": { args: RenameChat; answer: Nothing };
    "workspace.rename": { args: RenameWorkspace; answer: Nothing };
    "storage.rescue": { args: Rescue; answer: Nothing };
    "queue.resume": { args: ResumeQueue; answer: Nothing };
    "review.revert": { args: RevertChange; answer: Revert };
    "files.revert": { args: RevertFile; answer: Nothing };
    "review.show": { args: ReviewChanges; answer: Review };
    "files.save": { args: SaveFile; answer: Saved };
    "search": { args: Search; answer: Found };
    "send": { args: Send; answer: Done };
    "tasks.asleep": { args: SetAsleep; answer: Nothing };
    "draft.set": { args: SetDraft; answer: Nothing };
    "set": { args: SetOptions; answer: Nothing };
    "prompt.show": { args: ShowPrompt; answer: Prompt };
    "start": { args: Start; answer: Where };
    "queue.steer": { args: SteerLine; answer: Nothing };
    "stop": { args: Stop; answer: Nothing };
    "subscribe": { args: Subscribe; answer: Where };
    "tools.switch": { args: SwitchTool; answer: Nothing };
    "link.sync": { args: SyncFolder; answer: Nothing };
    "trace.own": { args: TraceChat; answer: Trace };
    "undo": { args: Undo; answer: Done };
    "link.remove": { args: UnlinkFolder; answer: Done };
    "unsubscribe": { args: Unsubscribe; answer: Nothing };
    "files.write": { args: WriteFiles; answer: Nothing };
  }

  /** Action is a button that sends a command to the core. */
  interface Action {
    label: string;
    command: string;
    args?: unknown;
  }

  /** Activity is what a chat is doing, as far as the switcher tells. */
  type Activity = "idle" | "failed" | "queued" | "running" | "waiting";

  /** AddServers adds MCP servers as /mcp add does, and says how many, and what was left out. */
  interface AddServers {
    /** Text is what would follow /mcp add. Without it, the one blob is a file of JSON called Filename. */
    text?: string;
    filename?: string;
  }

  /** Agent is a template that a workspace can be made from. */
  interface Agent {
    name: string;
    description: string;
  }

  /** Answer picks one of a Question's choices. A second answer does nothing. */
  interface Answer {
    id: string;
    choice: string;
    /** Reason is passed on to the model, where the question takes one. */
    reason?: string;
    /** Text is what was typed for the question's Field. */
    text?: string;
  }

  /** AnswerLegacyOffer imports, or leaves alone, what the JavaScript ButterCup stored. */
  interface AnswerLegacyOffer {
    accept: boolean;
  }

  /** Answered withdraws a Question. */
  interface Answered {
    id: string;
  }

  /** Blobs is embedded in a command or an answer whose bytes travel beside its JSON, and so never pass through base64. */
  interface Blobs {
  }

  /** Buffer is the editor's text for a file. */
  interface Buffer {
    path: string;
    text: string;
    /** Version names the bytes that the editor started from. A file that does not exist has "". */
    version: string;
  }

  /** Buffers lists a workspace's unsaved editor texts, for a client that has just subscribed. */
  interface Buffers {
    buffers: Buffer[] | null;
  }

  /** Card is a tool call: one line, which opens to show the rest. */
  interface Card {
    name: string;
    title?: string;
    summary?: string;
    state: CardState;
    args?: string;
    result?: string;
    diff?: string;
    code?: string;
    /** a sub-agent's own transcript */
    steps?: Item[];
    /** Output is the last lines that a running call has printed. The card is sent again as they change, a few times a second. */
    output?: string;
  }

  /** CardState is how far a tool call has come. */
  type CardState = "streaming" | "waiting" | "running" | "done" | "failed";

  /** Change is one file that a request changed. */
  interface Change {
    path: string;
    /** added, changed or removed */
    kind: string;
    summary?: string;
    diff?: string;
    /** Revert takes this file back to what it was before the request. Of very many files, only the first have it. */
    revert?: Action;
  }

  /** ChangeState says what has become of a change. It is empty while the change can be reverted. */
  type ChangeState = "reverted" | "changed since";

  /** Chat is one chat in the switcher. */
  interface Chat {
    id: string;
    title: string;
    state: Activity;
    /** Paused is true if its last request ended with the work unfinished, as at the limit of steps. */
    paused?: boolean;
  }

  /** ClearPreviewStorage empties the localStorage of the workspace's pages. */
  interface ClearPreviewStorage {
  }

  /** ClosePreview takes the open page down, also one that hangs. */
  interface ClosePreview {
  }

  /** Complete lists the ways to finish a slash command, or a mention of an MCP resource. */
  interface Complete {
    line: string;
    /** NoPaths leaves out files and folders, for a client that lists them itself. */
    noPaths?: boolean;
  }

  /** Completion is one way to finish a line. */
  interface Completion {
    line: string;
    hint: string;
    /** Skill is true of a skill, which sends a request. */
    skill?: boolean;
    /** Label, if set, is the last word of Line, and is shown in its place. */
    label?: string;
  }

  /** Configure merges and saves settings, then checks the endpoint without spending tokens. */
  interface Configure {
    /** Settings holds some settings by name, and perhaps "apiKey". */
    settings: Record<string, unknown> | null;
  }

  /** Console is one line of a preview's console. */
  interface Console {
    kind: string;
    text: string;
    fault?: boolean;
  }

  /** Continue goes on with a request that ended early. It acts only once, and only on the chat's latest ending. */
  interface Continue {
    /** Item is the id of the item that offered it. */
    item: string;
  }

  /** ControlServer does to an MCP server what a verb of /mcp does: connect, forget or remove. */
  interface ControlServer {
    name: string;
    verb: string;
  }

  /** ControlTask arms, pauses or resumes a card. */
  interface ControlTask {
    name: string;
    verb: TaskVerb;
  }

  /**
   * CopyTabModel downloads an offered model, or copies a picked file, into the browser's storage.
   * It answers when that has ended. A failure is in TabModels.
   */
  interface CopyTabModel {
    name: string;
  }

  /** DeleteChat asks, then deletes a chat. The outcome is also shown in the transcript. */
  interface DeleteChat {
  }

  /** DeleteFile removes a file or a folder. */
  interface DeleteFile {
    path: string;
  }

  /** DeleteWorkspace asks, then deletes a workspace. The outcome is also shown in the transcript. */
  interface DeleteWorkspace {
  }

  /** Delta extends a streaming item. */
  interface Delta {
    id: string;
    text: string;
    /**
     * For Markdown, Settled is the HTML of newly finished blocks, to append, and
     * Open is the HTML of the unfinished rest, which replaces the last Open.
     */
    settled?: string;
    open?: string;
  }

  /** Done ends a line that was sent: with the last reply, the command's answer or the error. Every client gets it. */
  interface Done {
    ok: boolean;
    text: string;
    /** Kept is true if the core has the line, in the conversation or in the queue, although it did not succeed. */
    kept?: boolean;
    /** Fault is the class of a failed model call, as llm.Fault names it. */
    fault?: string;
  }

  /** Downloads counts the files of packages that a preview or a command is waiting for. Both are 0 when it no longer is. */
  interface Downloads {
    done: number;
    wanted: number;
  }

  /** Draft is what was typed in a chat and not sent, for a client that has just subscribed. */
  interface Draft {
    text: string;
  }

  /** DropBuffer forgets a file's unsaved text. */
  interface DropBuffer {
    path: string;
  }

  /** EditLine changes a line of the queue. One that is left empty is removed. */
  interface EditLine {
    id: number;
    text: string;
    /** Was, if given, is the text that the edit began from. It finds the line in a restarted core, whose ids are new. */
    was?: string;
  }

  /** Ending is how a request ended early. */
  type Ending = "stopped" | "failed" | "paused" | "interrupted";

  /** EraseStorage asks, then removes every workspace, setting and key. */
  interface EraseStorage {
  }

  /** Export downloads something. The outcome is also shown in the transcript. */
  interface Export {
    /** What is the arguments of /export. */
    what: string;
  }

  /** ExportTrace downloads the chat's trace as ATIF, and says what it did. */
  interface ExportTrace {
  }

  /** File is one file of the workspace. */
  interface File {
    path: string;
    size: number;
  }

  /** FileKind says how a file is shown. */
  type FileKind = "text" | "picture" | "other";

  /** Files updates the FILES panel. */
  interface Files {
    /** Reset is true when Put is the whole workspace. */
    reset?: boolean;
    put?: File[];
    removed?: string[];
  }

  /** FixPreview asks the agent to mend what is wrong with the open page. It is answered as Send is. */
  interface FixPreview {
  }

  /** Check is one expectation, graded. */
  interface FlowCheck {
    verdict: FlowVerdict;
    /** Line is the expectation's in the flow, or 0 for a check of the run itself. */
    line?: number;
    expected: string;
    /** Found says what came nearest and where, and Event is that place's number. */
    found?: string;
    event?: number;
  }

  /** Verdict is how one check came out. */
  type FlowVerdict = "passed" | "failed" | "skipped";

  /** Found is the answer to a Search. */
  interface Found {
    /** Summary counts the hits, and says what was not searched. */
    summary: string;
    hits: Hit[] | null;
  }

  /** History is the lines sent so far, oldest first, for the arrow keys. */
  interface History {
    lines: string[] | null;
  }

  /** Hit is a line of a file, or a message of a chat. */
  interface Hit {
    workspace: string;
    /** Place is the file's path or the chat's name, and Label the line's number or the speaker. */
    place: string;
    label: string;
    /** Parts are the text before the match, the match, and the text after it. */
    parts: string[] | null;
    line?: number;
    /** Chat and Item are the ids of a message's chat and of its item in the transcript. */
    chat?: string;
    item?: string;
  }

  /** Hunk is changed lines that lie close together, among some that are not. */
  interface Hunk {
    /** Line is where its first change is in the file as the request left it. */
    line: number;
    rows: HunkRow[] | null;
    state?: ChangeState;
  }

  /** HunkRow is one line of a Hunk. */
  interface HunkRow {
    /** "-", "+" or " " */
    sign: string;
    /** Line counts from 1: in the text before if the line was removed, and else in the text after. */
    line: number;
    /** Parts make up the text. Every second one, from the second on, is words that changed. */
    parts: string[] | null;
  }

  /**
   * Import takes what the user dropped or picked, a blob for each path: files, folders, ZIPs or a backup.
   * The outcome is also shown in the transcript.
   */
  interface Import {
    paths: string[] | null;
    /** Skipped names what the client did not read. */
    skipped?: string[];
  }

  /** ImportPlan lists the files to read, by their positions, and names what is left out. */
  interface ImportPlan {
    take: number[] | null;
    skipped: string[] | null;
  }

  /** Item is one entry of the transcript. Sent again with the same ID, it replaces the earlier one. */
  interface Item {
    id: string;
    kind: ItemKind;
    text?: string;
    /** HTML is Text rendered from Markdown, safe to insert. Where it is absent, Text is plain. */
    html?: string;
    /** Streaming is true while Deltas for this item may follow. */
    streaming?: boolean;
    /** data: URLs */
    images?: string[];
    card?: Card;
    changes?: Change[];
    actions?: Action[];
    /** Review and Found hold a command's answer for a client that can draw it. Text says the same. */
    review?: Review;
    found?: Found;
    /** Draft is a line for the prompt of whoever sent the command. */
    draft?: string;
    /** Cut is true of a reply that ended halfway. */
    cut?: boolean;
    /** Ending is set on the notice or the error that says why a request ended early. */
    ending?: Ending;
  }

  /** ItemKind says what an Item is. */
  type ItemKind = "user" | "assistant" | "reasoning" | "tool" | "note" | "summary" | "command" | "notice" | "error" | "changes";

  /** KeepBuffer stores unsaved text beside the file, which does not change. The answer comes once it is stored. */
  interface KeepBuffer {
    path: string;
    text: string;
    /** Version names the bytes that the editor started from. A file that does not exist has "". */
    version: string;
  }

  /** Lamp is the state of the endpoint. */
  interface Lamp {
    state: LampState;
    /** Text says what the last check found; on failure, its cause and its fix. */
    text?: string;
    /** Usable is true once the endpoint has answered a check; until then the page stays on KEYS. */
    usable: boolean;
  }

  /** LampState is the colour of the lamp. */
  type LampState = "notready" | "checking" | "ready" | "busy" | "error";

  /** Line is a line of the queue. */
  interface Line {
    id: number;
    text: string;
    /** Steer is true if the line joins the running request at its next step. */
    steer?: boolean;
    pictures?: number;
  }

  /** Link is how one workspace stands with its folder. */
  interface Link {
    workspace: string;
    key: string;
    folder: string;
    state: LinkState;
    /** Text says that in words. */
    text: string;
    /** LeftOut names what is not kept in step, each with the reason. */
    leftOut?: string[];
  }

  /**
   * LinkFolder keeps the workspace in step with a folder that the user has just picked. It asks first if both hold files.
   * The outcome is also shown in the transcript.
   */
  interface LinkFolder {
    /** Key is what the page knows the folder by. */
    key: string;
    name: string;
  }

  /** LinkState says what a link needs. */
  type LinkState = "synced" | "syncing" | "undecided" | "denied" | "failed";

  /** Links lists the workspaces that are linked to a folder. Every client gets it. */
  interface Links {
    list: Link[] | null;
  }

  /** ListFiles gives every path. */
  interface ListFiles {
  }

  /** ListTabModels asks for a TabModels. */
  interface ListTabModels {
  }

  /** LoadEarlier fetches the items that come before those shown. */
  interface LoadEarlier {
    /** Before is a Transcript's Earlier, or the index of a message. */
    before: number;
  }

  /** MeasureStorage says how full the browser's stores are. */
  interface MeasureStorage {
  }

  /** ModelCalls counts what a workspace's sandboxed code has spent since the page was loaded. */
  interface ModelCalls {
    used: number;
    allowed: number;
    tokens: number;
  }

  /** MoveFile renames a file or a folder. A To of "." lifts a folder's contents to the top. */
  interface MoveFile {
    from: string;
    to: string;
  }

  /** NewChat starts a chat in a workspace, and subscribes the client to it. */
  interface NewChat {
    title?: string;
  }

  /** NewWorkspace makes a workspace, and subscribes the client to it. The outcome is also shown in the transcript. */
  interface NewWorkspace {
    name: string;
    /** Agent is the template to make it from. */
    agent?: string;
  }

  /** Nothing is the answer of a command that only succeeds or fails. */
  interface Nothing {
  }

  /** OpenFile gives a file as the viewer shows it. */
  interface OpenFile {
    path: string;
  }

  /** OpenPreview shows a page of the workspace. */
  interface OpenPreview {
    path: string;
  }

  /** OpenTrace reads any agent's trace from its blob. */
  interface OpenTrace {
    name: string;
  }

  /** Opened is a file as the viewer shows it. */
  interface Opened {
    kind: FileKind;
    /** Path is the file's path in its one spelling, which events use. */
    path: string;
    /** Text has \n line ends, whatever the file has. */
    text?: string;
    mediaType?: string;
    /** Why says why it is of kind other. */
    why?: string;
    version: string;
    size: number;
  }

  /** PauseTabModel stops that, and keeps what has arrived. */
  interface PauseTabModel {
    name: string;
  }

  /** Phase is what a chat is doing. */
  type Phase = "idle" | "queued" | "waiting" | "streaming" | "tool" | "retrying" | "compacting";

  /** PlanImport says which of some files are worth reading, or refuses them all. */
  interface PlanImport {
    files: File[] | null;
  }

  /** PlanTrace refuses a trace that is too large, before it is read. */
  interface PlanTrace {
    name: string;
    size: number;
  }

  /** PointInPreview waits for the user to choose an element of the page. The answer is words for the prompt, or none. */
  interface PointInPreview {
    /** Cancel ends the wait of an earlier one instead. */
    cancel?: boolean;
  }

  /** Preview says what one workspace's preview shows. It is sent for workspaces off screen too. */
  interface Preview {
    /** Path is the page's file. */
    path: string;
    state: PreviewState;
    /** Text says why a preview was closed. */
    text?: string;
  }

  /** PreviewPage says how the page that is shown stands. A Preview event resets it. */
  interface PreviewPage {
    /** Route is the page's address without its origin. */
    route: string;
    /** Empty is set while a person would see nothing. */
    empty?: boolean;
    /** Notice, unless empty, says why the page needs a reload. */
    notice?: string;
  }

  /** PreviewState is how far a preview has come. */
  type PreviewState = "linking" | "shown" | "closed";

  /** Prompt is the PROMPT panel. */
  interface Prompt {
    parts: PromptPart[] | null;
    bytes: number;
    tokens: number;
    lean: boolean;
  }

  /** PromptPart is one part of what precedes the conversation, with its cost. */
  interface PromptPart {
    name: string;
    text: string;
    bytes: number;
    tokens: number;
  }

  /** Provider is one entry of the provider select, with what is saved for it. */
  interface Provider {
    id: string;
    label: string;
    /** takes no key */
    local: boolean;
    baseUrl: string;
    model: string;
    hasKey: boolean;
    /** KeyStored is true if that key is written down, and false if it lasts only until the tab closes. */
    keyStored: boolean;
    /** InTab is true if it has no address, but the models of TabModels. */
    inTab?: boolean;
    /** TakesWorkspace is true if the setting anthropicWorkspace applies to it. */
    takesWorkspace?: boolean;
  }

  /** Question waits for the user to pick a choice, with the command Answer. Every client gets it. */
  interface Question {
    id: string;
    /** Place names the workspace that asks, and its chat if it has several. */
    place: string;
    title: string;
    detail?: string;
    diff?: string;
    code?: string;
    /** Choices are the buttons' names. The last one declines. */
    choices: string[] | null;
    /** TakesReason is true if the user may say why they decline. */
    takesReason?: boolean;
    /** Field, if set, names a text that the first choice sends. Secret is true if that is not to be shown. */
    field?: string;
    secret?: boolean;
  }

  /** Queue lists a chat's lines that have not run. */
  interface Queue {
    /** Lines run by themselves, in this order. */
    lines: Line[] | null;
    /** Held lines were waiting at a STOP, a failure or a reload. They run after ResumeQueue. */
    held?: Line[];
  }

  /** ReadBytes gives a file as one blob. */
  interface ReadBytes {
    path: string;
  }

  /** ReadText gives a file as text. */
  interface ReadText {
    path: string;
  }

  /**
   * RecoverReply hands back the text of a reply that was arriving when the client went away, which may be
   * more than the core had saved. It is sent before Start, and does nothing if that reply has ended since.
   */
  interface RecoverReply {
    /** Item is the id of the item that was streaming. */
    item: string;
    text: string;
  }

  /** Redo brings back one step, and nothing if that is no longer the next. */
  interface Redo {
    /** Step is Workspaces.RedoStep, as it was shown. */
    step: number;
  }

  /** ReloadPreview loads the open page again, at its route. */
  interface ReloadPreview {
    /** IfStale makes it do nothing unless a file has changed and no request runs. */
    ifStale?: boolean;
  }

  /** RemoveTabModel takes a model out of the browser. A file on disk stays. */
  interface RemoveTabModel {
    name: string;
  }

  /** RenameChat gives a chat another title. */
  interface RenameChat {
    title: string;
  }

  /** RenameWorkspace gives a workspace another name. */
  interface RenameWorkspace {
    name: string;
  }

  /** Rescue makes an empty workspace the one that Start shows, for when something in the last one crashes the core. */
  interface Rescue {
  }

  /** ResumeQueue lets the held lines run. */
  interface ResumeQueue {
  }

  /** Retract removes an item: the start of a reply that is being asked for again. */
  interface Retract {
    id: string;
  }

  /** Revert says what a RevertChange did, and names its step for Undo. */
  interface Revert {
    text: string;
    step: number;
  }

  /** RevertChange takes back what a request did to a file, as a step of undo. Later edits stay; it is refused if one lies in the same lines. */
  interface RevertChange {
    step: number;
    path: string;
    /** Version, if given, is that of the ReviewedFile which the user saw. */
    version?: string;
    /** Hunk counts from 1. With 0, the whole file is taken back. */
    hunk?: number;
  }

  /** RevertFile takes one file back to what it was before a request. */
  interface RevertFile {
    path: string;
    /** Before names the files before the request, and After this file as the request left it. */
    before: string;
    after: string;
  }

  /** Review is a page of a request's changes. */
  interface Review {
    step: number;
    title: string;
    /** Summary counts the files, and names those that cannot be shown. */
    summary: string;
    files: ReviewedFile[] | null;
    /** Next is where the next page starts, and Rest how many files lie from there on. */
    next?: number;
    rest?: number;
  }

  /** ReviewChanges gives a page of what one request did to the files. */
  interface ReviewChanges {
    /** Step is any step of undo that the request made, or 0 for the chat's last request that changed a file. */
    step?: number;
    /** Filter is words that a path must hold. A whole path gives that file alone. */
    filter?: string;
    /** From is a Review's Next. */
    from?: number;
  }

  /** ReviewedFile is one file of a Review. A path comes twice if the user changed it in the middle of the request. */
  interface ReviewedFile {
    path: string;
    /** added, changed or removed */
    kind: string;
    summary?: string;
    /** Note says what the hunks do not show. */
    note?: string;
    state?: ChangeState;
    /** Version names the file as the request left it. */
    version: string;
    hunks?: Hunk[];
    /** Before and After are the two texts as far as the hunks go, for a parser that colours them. */
    before?: string;
    after?: string;
  }

  /** SaveFile saves the editor's text, unless the file has changed since that version. It drops a Buffer with that text. */
  interface SaveFile {
    path: string;
    text: string;
    /** Version names the bytes that the editor started from. A file that does not exist has "". */
    version: string;
  }

  /** Saved names what a SaveFile wrote. */
  interface Saved {
    path: string;
    version: string;
  }

  /** Search looks through the workspace's files, and through what was said in the chats of every workspace. */
  interface Search {
    /** Text matches in any case, unless it holds a capital. */
    text: string;
    /** Regex has Text read as a regular expression (RE2). */
    regex?: boolean;
  }

  /** Send takes a line as typed, with its pictures as blobs. It is answered when the line is done. */
  interface Send {
    line: string;
    /** Steer sends the line into the running request at its next step, if there is one. */
    steer?: boolean;
    /** Once is for a client that shows no queue: a line that cannot run is dropped, and not held. */
    once?: boolean;
  }

  /** Server is an MCP server in the TOOLS panel. It never holds a key. */
  interface Server {
    name: string;
    /** Place is its address or command, and From the file or program that names it, unless the user has added it. */
    place: string;
    from?: string;
    /** idle, connecting, ready or failed */
    state: string;
    text: string;
    removable: boolean;
  }

  /** Session is one workspace as its tasks see it. */
  interface Session {
    id: string;
    name: string;
    agent: string;
    state: SessionState;
    active: boolean;
    cards: Task[] | null;
    problems: string[] | null;
  }

  /** SessionState is what a Session is doing. */
  type SessionState = "idle" | "working" | "waiting" | "asleep";

  /** SetAsleep stops or starts all of a workspace's cards. */
  interface SetAsleep {
    asleep: boolean;
  }

  /** SetDraft saves what is typed and not yet sent. The answer comes once it is saved. */
  interface SetDraft {
    text: string;
  }

  /** SetOptions merges and saves settings. It checks the endpoint only if one of them bears on a connection that stood. */
  interface SetOptions {
    settings: Record<string, unknown> | null;
  }

  /** Settings is what the KEYS panel shows. It never holds a key. */
  interface Settings {
    /** Values holds every setting by its public name, for the chosen provider. */
    values: Record<string, unknown> | null;
    providers: Provider[] | null;
    /** as the server listed them */
    models: string[] | null;
    modes: string[] | null;
  }

  /** ShowPrompt gives what the model is sent ahead of the conversation. */
  interface ShowPrompt {
  }

  /** Space is one store's use and capacity, in bytes. A store that is absent has no capacity. */
  interface Space {
    used: number;
    capacity: number;
  }

  /** Start subscribes a client to the chat that was last shown, and sends it everything that there is to draw. */
  interface Start {
  }

  /** Status is the status bar. */
  interface Status {
    phase: Phase;
    /** Since is when the phase began, and RetryAt when the next try starts, in Unix milliseconds. */
    since?: number;
    retryAt?: number;
    detail?: string;
    step: number;
    maxSteps: number;
    /** Input, Cached and Output are the tokens of the running or the last request. */
    input: number;
    cached: number;
    output: number;
    /** Context is how many of the Window's tokens are in use. Window is 0 when unknown. */
    context: number;
    window: number;
    /** Model is the model that would answer in this chat, or "" while none is known to be there. */
    model?: string;
    /** Guided says that guidance leads that model. */
    guided?: boolean;
    /** Planning says that the agent only reads until the user accepts a plan. */
    planning?: boolean;
  }

  /** SteerLine sends a line of the queue into the running request at its next step. */
  interface SteerLine {
    id: number;
  }

  /** Stop ends the chat's running request, and holds its waiting lines. */
  interface Stop {
  }

  /**
   * Subscribe turns the client to a chat: it gets that chat's state, then its events, and no more of the one before.
   * The first event is a Workspaces. The answer holds the two ids.
   */
  interface Subscribe {
  }

  /** SwitchTool switches a tool on or off, in every workspace. */
  interface SwitchTool {
    name: string;
    enabled: boolean;
  }

  /** SyncFolder compares the workspace with its folder now, if it has one. The outcome is in Links. */
  interface SyncFolder {
    /** Again repeats what would otherwise wait: a question that was put off, or a save that did not fit. */
    again?: boolean;
  }

  /** TabAction is what can be done with a TabModel. */
  type TabAction = "use" | "download" | "keep" | "pause" | "remove";

  /** TabActivity says what the model in the tab is doing, or how fast it last was. Every client gets it. */
  interface TabActivity {
    text: string;
  }

  /** TabModel is one GGUF file. */
  interface TabModel {
    name: string;
    about?: string;
    /** State says where it is, and whether it fits this device. */
    state: string;
    problem?: string;
    /** Have is how many of its Size bytes are in the browser's storage. */
    size: number;
    have: number;
    actions: TabAction[] | null;
  }

  /** TabModels lists the models that provider "tab" has or offers. Every client gets it. */
  interface TabModels {
    /** Device says what they would run on. */
    device: string;
    list: TabModel[] | null;
  }

  /** Task is one card. */
  interface Task {
    name: string;
    description: string;
    status: string;
    /** State is what the card is doing, or why it is not. Status is only what its file says. */
    state: TaskState;
    /** seconds; 0 for a card that runs once */
    interval: number;
    /** Next and Last are Unix milliseconds, or 0. */
    next: number;
    last: number;
    armed: boolean;
    /** Stalled is true of an armed card that needs resuming, because it has run or was interrupted. */
    stalled?: boolean;
    /** Chat is the id of the chat that its last run is in, and Item that of the run's first item there. */
    chat?: string;
    item?: string;
    /** Note says why the card will not run, or how its last run failed. */
    note?: string;
  }

  /** TaskState is where a card stands. */
  type TaskState = "pending" | "due" | "working" | "waiting for you" | "retrying" | "paused" | "finished" | "not armed" | "asleep" | "no model" | "budget spent" | "interrupted" | "needs resuming" | "past its end";

  /** TaskVerb is what the user can do to a card. */
  type TaskVerb = "arm" | "pause" | "resume" | "run";

  /** Tasks is the TASKS panel. */
  interface Tasks {
    sessions: Session[] | null;
    /** Spent is today's tokens of unattended work, which stops at Budget. */
    spent: number;
    budget: number;
  }

  /** Todo is one step of the plan. */
  interface Todo {
    text: string;
    /** pending, active or done */
    status: string;
  }

  /** Todos is the model's plan. */
  interface Todos {
    items: Todo[] | null;
  }

  /** Tool is one row of the TOOLS panel. */
  interface Tool {
    name: string;
    description: string;
    gate?: string;
    enabled: boolean;
  }

  /** Tools lists the tools for the TOOLS panel. */
  interface Tools {
    tools: Tool[] | null;
    servers?: Server[];
    /** Problems says what is wrong in the files that name servers. */
    problems?: string[];
  }

  /** Trace is the TRACE panel. */
  interface Trace {
    title: string;
    /** Own is true of the conversation on screen, and false of a file or a flow's run. */
    own?: boolean;
    /** View is a trace.View. An empty conversation has none. */
    view?: TraceView;
    /** Checks is a flow's list of flow.Check. */
    checks?: FlowCheck[];
    /** Reveal brings the panel to the front. */
    reveal?: boolean;
  }

  /** Bar is the tokens of one step, which in a long run is the costliest of several. */
  interface TraceBar {
    label: string;
    event: number;
    cached: number;
    fresh: number;
    output: number;
  }

  /** TraceChat gives the chat's own trace. */
  interface TraceChat {
  }

  /** Fact is one labelled line of a summary. */
  interface TraceFact {
    label: string;
    value: string;
  }

  /** Hint is something to fix, found by a rule. */
  interface TraceHint {
    rule: string;
    text: string;
    /** Events are the numbers of the events that show it. */
    events: number[] | null;
  }

  /** Row is one line of the timeline. A tool's call and result share one. */
  interface TraceRow {
    event: number;
    /** Result is the number of the result that the row also stands for. */
    result?: number;
    kind: TraceType;
    label: string;
    title: string;
    detail: string;
    failed?: boolean;
    delegated?: boolean;
    took?: string;
    /** Share is the row's duration as a part of the longest, from 0 to 1. */
    share?: number;
  }

  /** Type says what an Event is, and so which of its fields are set. */
  type TraceType = "RunStarted" | "UserMessage" | "ModelCalled" | "ToolCalled" | "ToolReturned" | "AgentHandoff" | "StateChanged" | "ArtifactProduced" | "FinalResponse" | "RunFinished";

  /** View is a trace as the TRACE panel draws it. */
  interface TraceView {
    facts: TraceFact[] | null;
    hints: TraceHint[] | null;
    skipped?: string[];
    bars: TraceBar[] | null;
    rows: TraceRow[] | null;
    /** Note says what was left out. */
    note?: string;
  }

  /** Transcript replaces everything shown with the newest items. */
  interface Transcript {
    items: Item[] | null;
    /** Earlier, unless 0, is the argument for the command that fetches the items before these. */
    earlier?: number;
  }

  /** Undo takes back one step when the chat's turn comes, and nothing if that is no longer the last step. */
  interface Undo {
    /** Step is Workspaces.UndoStep, as it was shown. */
    step: number;
  }

  /** UnlinkFolder ends that, and changes no file on either side. */
  interface UnlinkFolder {
  }

  /** Unsubscribe is for a client that shows a chat of another core. It gets only what every client gets, until it subscribes again. */
  interface Unsubscribe {
  }

  /** Usage says how full each store is. */
  interface Usage {
    local: Space;
    database: Space;
    /** Persistent is set if the browser has promised not to evict the data. */
    persistent: boolean;
  }

  /**
   * Where names a workspace and one of its chats. In an event both are ids. In a command each may also be a name or a
   * position; without a chat it means the one last shown there, and without either, the one that the client subscribes to.
   */
  interface Where {
    workspace?: string;
    chat?: string;
    /** ByID says that Workspace is an id, also if another workspace has that for its name. */
    byId?: boolean;
  }

  /** Workspace is one workspace in the switcher. */
  interface Workspace {
    id: string;
    name: string;
    /** Folder is where a terminal's session has its files. */
    folder?: string;
    /** State is that of the chat which most needs the user. */
    state: Activity;
    /** Unsaved is true while something in it could not be saved. */
    unsaved?: boolean;
    /** Chat is the id of the chat that was last shown there. */
    chat: string;
    /** Chats come oldest first. There is always one. */
    chats: Chat[] | null;
  }

  /**
   * Workspaces is a summary of every workspace, which every client gets. Its envelope names the chat that
   * this client subscribes to, so it is also how a client learns that a command has turned it to another.
   */
  interface Workspaces {
    /** Active is the id of the workspace that this client subscribes to. */
    active: string;
    list: Workspace[] | null;
    /** Agents are the templates that a new one can be made from. */
    agents: Agent[] | null;
    /** Undo and Redo name what they would take back or bring back there. UndoStep and RedoStep are for those commands. */
    undo?: string;
    redo?: string;
    undoStep?: number;
    redoStep?: number;
  }

  /** WriteFiles writes a blob to each path as given, with nothing skipped or unpacked. */
  interface WriteFiles {
    paths: string[] | null;
  }
}
