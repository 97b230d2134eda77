import { execFileSync } from "node:child_process";

// The guard rules within a second. The other events may ask GitHub.
const TOOL_CALL_SECONDS = 20;
const OTHER_EVENT_SECONDS = 120;

// Anything but an answer from the hook is a denial. It blocks, so that a run cannot end before the answer comes.
function hook(event) {
  const seconds = event.hook_event_name === "PreToolUse" ? TOOL_CALL_SECONDS : OTHER_EVENT_SECONDS;
  try {
    const options = { input: JSON.stringify(event), stdio: "pipe", timeout: seconds * 1000, killSignal: "SIGKILL" };
    const reply = JSON.parse(execFileSync("kernel", ["hook"], options).toString() || "{}");
    return { ...reply, ...reply.hookSpecificOutput };
  } catch (fault) {
    const what = fault.code === "ETIMEDOUT" ? `gave no answer in ${seconds} s` : `did not run: ${fault}`;
    const reason = `Thin Kernel's guard ${what}. Next: Try again, or tell a person.`;
    return { permissionDecision: "deny", permissionDecisionReason: reason };
  }
}

const TELL = " Next: Stop and tell a person, who does it themselves.";
