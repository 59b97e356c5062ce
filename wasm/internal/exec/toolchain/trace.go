package toolchain

import (
	"encoding/json"
	"time"

	"buttercup/wasm/internal/model/llm"
)

// The routes that read traces and flows. They are here, not in the core, for their size.
const (
	// RouteTraceView takes a trace as its blob, and answers Traced.
	RouteTraceView = "/trace/view"
	// RouteTraceATIF takes a trace as its blob, and answers with one blob: the trace as ATIF.
	RouteTraceATIF = "/trace/atif"
	// RouteFlowPlan takes a FlowRequest and the files of the agent's workspace, and answers FlowPlan.
	RouteFlowPlan = "/flow/plan"
	// RouteFlowGrade takes a FlowRequest and, as its blob, a trace. It answers Traced.
	RouteFlowGrade = "/flow/grade"
	// RouteFlowDraft takes a FlowOutcome, the log of one request as its blob, and the files from before it. It answers FlowDraft.
	RouteFlowDraft = "/flow/draft"
)

// Traced is a trace that has been read and, if there was a flow, graded.
type Traced struct {
	// View is a trace.View, and Checks a list of flow.Check. The core hands both to the page unread.
	View, Checks json.RawMessage
	// Text is the summary or the verdict, for the transcript.
	Text   string
	Failed bool
}

// FlowMode says where the trace that a flow grades comes from.
type FlowMode string

// The values of FlowMode.
const (
	FlowLive   FlowMode = "live"
	FlowReplay FlowMode = "replay"
	FlowSaved  FlowMode = "saved trace"
)

// FlowRequest is a flow, and how it is or was run.
type FlowRequest struct {
	// Source is the flow's file, unless FirstLook asks for the bundled flow.
	Source    []byte
	FirstLook bool
	// Mode is empty to replay a flow that has replies, and to run any other live.
	Mode FlowMode
	// Fault says why the run ended early. Unless the trace is a saved one, the job's files are those that the run left.
	Fault string
	// Agent is the plan's.
	Agent FlowAgent
	// Tools names the built-in tools, for grading.
	Tools []string
}

// FlowPlan is all that it takes to run a flow on ButterCup.
type FlowPlan struct {
	Name, Input string
	Mode        FlowMode
	// Files are the flow's and the agent's.
	Files map[string][]byte
	Agent FlowAgent
	// Replies stand in for the model in a replay.
	Replies []llm.Message
	Timeout time.Duration
}

// FlowAgent is what a run takes from the user's agent. It is empty if the run takes nothing.
type FlowAgent struct {
	// Files are the paths that were taken, and Replaced those of which the flow holds a different copy.
	Files, Replaced []string
	// Instructions are the digests of the prompts and rules that the run starts with, by path.
	Instructions map[string]string
}

// FlowOutcome is what became of the files that a request changed, which its log does not always show.
type FlowOutcome struct {
	Texts   map[string]string
	Removed []string
}

// FlowDraft is a request written as a flow.
type FlowDraft struct {
	// Path is where it belongs, without the .yaml that ends it.
	Path, Source string
	// Omitted are the starting files that a flow cannot hold.
	Omitted []string
}
