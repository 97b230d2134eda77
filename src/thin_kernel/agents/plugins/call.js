import { execFileSync } from "node:child_process";

// Anything but an answer from the hook is a denial. It blocks, so that a run cannot end before the answer comes.
function hook(event) {
  try {
    const reply = JSON.parse(execFileSync("kernel", ["hook"], { input: JSON.stringify(event), stdio: "pipe" }).toString() || "{}");
    return { ...reply, ...reply.hookSpecificOutput };
  } catch (fault) {
    return { permissionDecision: "deny", permissionDecisionReason: `Thin Kernel's guard did not run: ${fault}` };
  }
}

const TELL = " Next: Stop and tell a person, who does it themselves.";
