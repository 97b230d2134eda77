export const ThinKernel = async ({ client, directory }) => {
  // A tool call names only its session, so each session's agent and parent are noted as they go by.
  const agents = new Map();
  const parents = new Map();
  const briefings = new Map();
  const failed = new Set();
  const top = (id) => (parents.has(id) ? top(parents.get(id)) : id);
  const call = (hook_event_name, id, more = {}) =>
    hook({ hook_event_name, session_id: top(id), agent_id: id, agent_type: agents.get(id), cwd: directory, ...more });

  return {
    "chat.message": async ({ sessionID, agent }, { message }) => {
      agents.set(sessionID, agent ?? message.agent);
      briefings.delete(sessionID);
    },

    "experimental.chat.system.transform": async ({ sessionID: id }, output) => {
      if (!id) return;
      // `instructions` in opencode.json gives the text of CONTEXT.md at each turn.
      const start = parents.has(id) ? "SubagentStart" : "SessionStart";
      if (!briefings.has(id)) briefings.set(id, call(start, id, { has_context: true }));
      const { additionalContext } = briefings.get(id);
      if (additionalContext) output.system.push(additionalContext);
    },

    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.KERNEL_AGENT = process.env.KERNEL_AGENT ?? top(sessionID);
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const reply = call("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      const reason = reply.permissionDecisionReason;
      if (reply.additionalContext) briefings.delete(sessionID);
      if (reply.permissionDecision === "deny") throw new Error(reason);
      // A plugin cannot ask. For an edit of CONTEXT.md, `permission` in opencode.json does.
      const isAsked = /(^|\/)CONTEXT\.md$/.test(args?.filePath ?? "");
      if (reply.permissionDecision === "ask" && !isAsked) throw new Error(reason + TELL);
    },

    event: async ({ event: { type, properties } }) => {
      const id = properties.sessionID;
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      if (type === "session.error") failed.add(id);
      if (type !== "session.idle" || parents.has(id) || failed.delete(id)) return;
      const reply = call("Stop", id);
      if (reply.decision !== "block") return;
      const body = { agent: agents.get(id), parts: [{ type: "text", text: reply.reason }] };
      await client.session.promptAsync({ path: { id }, body });
    },
  };
};
