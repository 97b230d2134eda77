import { execFile } from "node:child_process";

// Anything but an answer from the hook is a denial.
function hook(event) {
  return new Promise((resolve) => {
    const child = execFile("kernel", ["hook"], (error, stdout) => {
      try {
        if (error) throw error;
        const reply = JSON.parse(stdout || "{}");
        resolve({ ...reply, ...reply.hookSpecificOutput });
      } catch (fault) {
        resolve({ permissionDecision: "deny", permissionDecisionReason: `Thin Kernel's guard did not run: ${fault}` });
      }
    });
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(event));
  });
}

const TELL = " Next: Stop and tell a person, who does it themselves.";
