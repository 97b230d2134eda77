export default function (pi) {
  // A pi that was started in a role works for the session that started it.
  const inherited = process.env.KERNEL_ROLE && process.env.KERNEL_AGENT;
  const call = (hook_event_name, ctx, more = {}) => {
    process.env.KERNEL_AGENT = inherited || ctx.sessionManager.getSessionId();
    return hook({ hook_event_name, session_id: process.env.KERNEL_AGENT, cwd: ctx.cwd, ...more });
  };

  pi.on("before_agent_start", async (event, ctx) => {
    const { additionalContext } = call("SessionStart", ctx);
    if (additionalContext) return { systemPrompt: `${event.systemPrompt}\n\n${additionalContext}` };
  });

  pi.on("tool_call", async (event, ctx) => {
    const reply = call("PreToolUse", ctx, { tool_name: event.toolName, tool_input: event.input });
    const reason = reply.permissionDecisionReason;
    if (reply.permissionDecision === "deny") return { block: true, reason };
    if (reply.permissionDecision === "ask" && !(ctx.hasUI && (await ctx.ui.confirm("Allow this?", reason)))) {
      return { block: true, reason: reason + TELL };
    }
    if (reply.additionalContext) {
      pi.sendMessage({ customType: "thin-kernel", content: reply.additionalContext }, { deliverAs: "steer" });
    }
  });

  pi.on("message_end", (event, ctx) => {
    if (event.message.stopReason !== "stop") return;
    const reply = call("Stop", ctx);
    if (reply.decision === "block") pi.sendUserMessage(reply.reason, { deliverAs: "followUp" });
    if (reply.systemMessage && ctx.hasUI) ctx.ui.notify(reply.systemMessage, "warning");
  });
}
