assumed:
- becomes-skill
- component-dropped
- dead-link
- description-shortened
- field-dropped
- field-unknown
- frontmatter-cut
- literal-secret
- package-not-installed
- path-missing
- path-outside-plugin
- server-command
- server-differs
- server-url
- windows-interpreter

facts:
- id: install
  claim: qwen extensions install takes a folder or a git address with qwen-extension.json at its top. A version is not needed.
  measured: true
  date: 2026-12-31
  rules: [remote-source-dropped]
  dialect: [install]
  trial:
    expect:
      plugin: loaded

- id: other-layouts
  claim: An install converts a Claude Code plugin or a Gemini extension, and translates little. An Agent Plugins manifest wins over all others, and then only skills and servers load.
  measured: true
  date: 2026-12-31
  rules: [manifest-missing, shadowed]

- id: package-skills
  claim: In an Agent Plugins package, a skill is dropped if its name is not its folder's or its description has over 1,024 characters, and disable-model-invocation is ignored.
  measured: true
  date: 2026-12-31
  rules: [name-mismatch, description-too-long]

- id: package-links
  claim: An install leaves the symbolic links of an Agent Plugins package out. It follows those of a native extension.
  measured: true
  date: 2026-12-31
  rules: [symlink-not-installed]

- id: manifest-json
  claim: A manifest that is not JSON, or that has a byte order mark, stops the extension.
  measured: true
  date: 2026-12-31
  rules: [invalid-json, byte-order-mark]
  trial:
    alone: true
    files:
      qwen-extension.json: "\uFEFF{\"name\": \"@PLUGIN@\"}"
    expect:
      plugin: absent

- id: manifest-paths
  claim: The manifest can name other folders of commands, which replace commands/. It cannot move skills.
  measured: true
  date: 2026-12-31
  rules: [field-ignored]
  trial:
    alone: true
    files:
      qwen-extension.json: '{"name": "@PLUGIN@", "skills": "./more", "commands": ["./cmds"]}'
      more/declared/SKILL.md: "---\nname: declared\ndescription: Text.\n---\nDo the work.\n"
      cmds/named.md: "Do it.\n"
      commands/replaced.md: "Do it.\n"
    expect:
      skill declared: absent
      command named: hidden
      command replaced: absent

- id: skill-fence
  claim: A skill is dropped if it has no frontmatter, if the opening --- is not on the first line, or if blanks follow a fence.
  measured: true
  date: 2026-12-31
  rules: [frontmatter-fence, frontmatter-missing]
  trial:
    files:
      skills/late/SKILL.md: "\n---\nname: late\ndescription: Text.\n---\nDo the work.\n"
      skills/bare/SKILL.md: "Body.\n"
      skills/padded/SKILL.md: "--- \nname: padded\ndescription: Text.\n---\nDo the work.\n"
    expect:
      skill late: absent
      skill bare: absent
      skill padded: absent

- id: skill-encoding
  claim: A byte order mark before a skill's frontmatter does no harm, and a bad byte becomes U+FFFD.
  measured: true
  date: 2026-12-31
  rules: [byte-order-mark, file-encoding]
  trial:
    files:
      skills/bom/SKILL.md: "\uFEFF---\nname: bom\ndescription: Text.\n---\nDo the work.\n"
      skills/latin/SKILL.md: "---\nname: latin\ndescription: Caf@LATIN1@\n---\nDo the work.\n"
    expect:
      skill bom: "listed: Text."
      skill latin: "listed: Caf�"

- id: skill-comment
  claim: "An unquoted description is cut at a space and #, with no message."
  measured: true
  date: 2026-12-31
  rules: [value-cut]
  trial:
    files:
      skills/hash/SKILL.md: "---\nname: hash\ndescription: Fix issue #12 now\n---\nDo the work.\n"
    expect:
      skill hash: "listed: Fix issue"

- id: skill-yaml
  claim: Where YAML is invalid or repeats a key, a line scanner takes over. It keeps one line of each value, and the last of two keys.
  measured: true
  date: 2026-12-31
  rules: [frontmatter-yaml, duplicate-key]
  trial:
    files:
      skills/colon/SKILL.md: "---\nname: colon\ndescription: Use when: asked\n  or needed\n---\nDo the work.\n"
      skills/twice/SKILL.md: "---\nname: twice\ndescription: First.\ndescription: Text.\n---\nDo the work.\n"
    expect:
      skill colon: "listed: Use when: asked"
      skill twice: "listed: Text."

- id: skill-fields
  claim: A skill without a name or a description is dropped with no message, as is one with a space in its name or with paths that are no list.
  measured: true
  date: 2026-12-31
  rules: [description-missing, field-missing, name-invalid, field-type]
  trial:
    files:
      skills/mute/SKILL.md: "---\nname: mute\n---\nBody.\n"
      skills/nameless/SKILL.md: "---\ndescription: Text.\n---\n"
      skills/spaced/SKILL.md: "---\nname: a b\ndescription: Text.\n---\nDo the work.\n"
      skills/pathed/SKILL.md: "---\nname: pathed\ndescription: Text.\npaths: src/**\n---\nDo the work.\n"
    expect:
      skill mute: absent
      skill nameless: absent
      skill a b: absent
      skill pathed: absent

- id: skill-hidden
  claim: disable-model-invocation keeps a skill from the model only if it is true. A list of paths does so until a file matches.
  measured: true
  date: 2026-12-31
  rules: [manual-only-lost, restriction-lost, skill-unreachable]
  trial:
    files:
      skills/manual/SKILL.md: "---\nname: manual\ndescription: Text.\ndisable-model-invocation: true\n---\nDo the work.\n"
      skills/yes/SKILL.md: "---\nname: yes\ndescription: Text.\ndisable-model-invocation: yes\n---\nDo the work.\n"
      skills/waiting/SKILL.md: "---\nname: waiting\ndescription: Text.\npaths: [src/*.go]\n---\nDo the work.\n"
    expect:
      skill manual: hidden
      skill yes: "listed: Text."
      skill waiting: hidden

- id: skill-file-name
  claim: A skill's file must be named SKILL.md in exactly that letter case.
  measured: true
  date: 2026-12-31
  rules: [wrong-case, skill-file-missing]
  trial:
    files:
      skills/lower/skill.md: "---\nname: lower\ndescription: Text.\n---\nDo the work.\n"
    expect:
      skill lower: absent

- id: skill-unknown-key
  claim: A key that the client does not know, such as a misspelt switch, is ignored with no message.
  measured: true
  date: 2026-12-31
  rules: [field-misspelt]
  trial:
    files:
      skills/misspelt/SKILL.md: "---\nname: misspelt\ndescription: Text.\ndisable_model_invocation: true\n---\nDo the work.\n"
    expect:
      skill misspelt: "listed: Text."

- id: skill-listing
  claim: Past 8,000 characters, of which the client's own skills take 5,856, the list of skills keeps only each description's first line.
  measured: true
  date: 2026-12-31
  rules: [listing-budget]
  trial:
    files:
      skills/long/SKILL.md: "---\nname: long\ndescription: \"@2200*x@\"\n---\nDo the work.\n"
      skills/lines/SKILL.md: "---\nname: lines\ndescription: |\n  Text.\n  More.\n---\nDo the work.\n"
    expect:
      skill lines: "listed: Text."

- id: places
  claim: Only the folders directly in skills/ and the files directly in agents/ are read, and .mcp.json is not.
  measured: true
  date: 2026-12-31
  rules: [skill-misplaced, file-not-read]
  trial:
    files:
      skills/group/deep/SKILL.md: "---\nname: deep\ndescription: Text.\n---\nDo the work.\n"
      agents/sub/low.md: "---\nname: low\ndescription: Text.\n---\nDo the work.\n"
      .mcp.json: '{"mcpServers": {"stray": {"command": "sh", "args": ["@SERVER@", "stray"]}}}'
    expect:
      skill deep: absent
      agent low: absent
      server stray: absent

- id: git-install
  claim: An install from git has only what is committed. It makes a copy of what a link leads to.
  measured: true
  date: 2026-12-31
  rules: [ignored-by-git, symlink-leaves-source]
  trial:
    files:
      skills/ignored/SKILL.md: "---\nname: ignored\ndescription: Text.\n---\nDo the work.\n"
      .gitignore: "skills/ignored/\n"
      store/linked.md: "---\nname: linked\ndescription: Text.\n---\nDo the work.\n"
    links:
      agents/linked.md: ../store/linked.md
    expect:
      skill ignored: absent
      agent linked: "listed: Text."

- id: agent-fields
  claim: An agent is dropped with no message if its text has under 10 characters, its name has one or is reserved, or its approvalMode is unknown. An unknown key does no harm.
  measured: true
  date: 2026-12-31
  rules: [field-missing, name-invalid, name-reserved, field-value, renamed]
  trial:
    files:
      agents/terse.md: "---\nname: terse\ndescription: Text.\n---\nBody.\n"
      agents/x.md: "---\nname: x\ndescription: Text.\n---\nDo the work.\n"
      agents/main.md: "---\nname: main\ndescription: Text.\n---\nDo the work.\n"
      agents/moody.md: "---\nname: moody\ndescription: Text.\napprovalMode: odd\n---\nDo the work.\n"
      agents/keyed.md: "---\nname: keyed\ndescription: Text.\nunknown: key\n---\nDo the work.\n"
    expect:
      agent terse: absent
      agent x: absent
      agent main: absent
      agent moody: absent
      agent keyed: "listed: Text."

- id: agent-model
  claim: An agent's model goes to the provider as written, except inherit and fast. Without a fast model in the settings, fast is the session's.
  measured: true
  date: 2026-12-31
  rules: [unknown-model]

- id: agent-tools
  claim: An agent's tools are the client's own names or labels, so Read and Bash select none. An empty list gives all tools. A server's tools can be denied by a pattern, but not given by one.
  measured: true
  date: 2026-12-31
  rules: [unknown-tool, tool-withheld]

- id: agent-inputs
  claim: An agent whose text has ${NAME} fails when it is started, unless the name is task_prompt or hook_context.
  measured: true
  date: 2026-12-31
  rules: [unexpanded-variable]

- id: commands
  claim: A command is Markdown or TOML, and the model is told of one with a description. One whose argument-hint is a list, or whose TOML does not parse, is dropped.
  measured: true
  date: 2026-12-31
  rules: [invalid-toml, field-type]
  trial:
    files:
      commands/told.md: "---\ndescription: Text.\n---\nDo it.\n"
      commands/git/quiet.toml: "prompt = \"Do it.\"\n"
      commands/hinted.md: "---\nargument-hint: [file]\n---\nDo it.\n"
      commands/broken.toml: "prompt = Do it.\n"
    expect:
      command told: "listed: Text."
      command git:quiet: hidden
      command hinted: absent
      command broken: absent

- id: command-placeholders
  claim: A command expands {{args}}, !{COMMAND} and @{FILE}, but not $ARGUMENTS, $1 or a variable. A skill expands nothing.
  measured: true
  date: 2026-12-31
  rules: [unexpanded-variable, variable-lost]

- id: text-names
  claim: "The model has a skill as EXTENSION:NAME, and a command or an agent by its bare name. A command whose name is taken becomes EXTENSION.NAME."
  measured: true
  date: 2026-12-31
  rules: [wrong-name, reference-lost, duplicate-name]
  trial:
    files:
      commands/review.md: "---\ndescription: Text.\n---\nDo it.\n"
    expect:
      text @PLUGIN@.review: sent

- id: context
  claim: QWEN.md goes to the model in every session. AGENTS.md does not, and nor does a file in rules/ that has no paths.
  measured: true
  date: 2026-12-31
  rules: [file-not-read]
  trial:
    files:
      QWEN.md: "A standing rule.\n"
      AGENTS.md: "An unread rule.\n"
      rules/idle.md: "An idle rule.\n"
    expect:
      text A standing rule.: sent
      text An unread rule.: absent
      text An idle rule.: absent

- id: tools
  claim: These are the model's tools in a run without a terminal.
  measured: true
  date: 2026-12-31
  dialect: [tool:run_shell_command, tool:read_file, tool:write_file, tool:edit, tool:notebook_edit, tool:grep_search, tool:glob, tool:agent, tool:skill]
  trial:
    expect:
      tool run_shell_command: offered
      tool read_file: offered
      tool write_file: offered
      tool edit: offered
      tool notebook_edit: offered
      tool grep_search: offered
      tool glob: offered
      tool agent: offered
      tool skill: offered

- id: other-tools
  claim: web_fetch and a server's tools are reached through tool_call. web_search, todo_write and ask_user_question are not offered in such a run.
  measured: true
  date: 2026-12-31
  dialect: [tool:web_fetch, tool:web_search, tool:todo_write, tool:ask_user_question]
  trial:
    expect:
      tool tool_call: offered
      tool web_fetch: absent
      tool todo_write: absent

- id: hook-events
  claim: Hooks are groups of handlers under each event in hooks/hooks.json. A turn with one shell call fires SessionStart, Notification, UserPromptSubmit, PreToolUse, PostToolUse, PostToolBatch, Stop. An unknown event spares the rest.
  measured: true
  date: 2026-12-31
  rules: [hook-event, hook-shape]
  dialect: [hook:shape, event:SessionStart, event:Notification, event:UserPromptSubmit, event:PreToolUse, event:PostToolUse, event:PostToolBatch, event:Stop]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionStart\""}]}], "Notification": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-Notification\""}]}], "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-UserPromptSubmit\""}]}], "PreToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PreToolUse\""}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PostToolUse\""}]}], "PostToolBatch": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PostToolBatch\""}]}], "Stop": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-Stop\""}]}], "BeforeTool": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-BeforeTool\""}]}]}}'
    expect:
      mark on-SessionStart: "yes"
      mark on-Notification: "yes"
      mark on-UserPromptSubmit: "yes"
      mark on-PreToolUse: "yes"
      mark on-PostToolUse: "yes"
      mark on-PostToolBatch: "yes"
      mark on-Stop: "yes"
      mark on-BeforeTool: absent

- id: hook-failure
  claim: A shell command that exits with an error fires PostToolUseFailure, as does a tool that fails. A subagent fires SubagentStart and SubagentStop.
  measured: true
  date: 2026-12-31
  rules: [hook-event]
  dialect: [event:PostToolUseFailure, event:SubagentStart, event:SubagentStop]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PostToolUseFailure": [{"hooks": [{"type": "command", "command": "if grep -q \"Exit Code: 7\"; then echo yes > \"@MARKS@/failed\"; fi"}]}]}}'
    shell: "exit 7"
    expect:
      mark failed: "yes"

- id: hook-end
  claim: SessionEnd does not fire after a run without a terminal.
  measured: true
  date: 2026-12-31
  rules: [hook-differs]
  dialect: [event:SessionEnd]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionEnd": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/ended\""}]}]}}'
    expect:
      mark ended: absent

- id: hook-other-events
  claim: The client's shipped code has these events too. They were not seen to fire.
  measured: true
  date: 2026-12-31
  rules: [hook-event]
  dialect: [event:PermissionRequest, event:PermissionDenied, event:PreCompact, event:PostCompact, event:UserPromptExpansion, event:MessageDisplay, event:StopFailure, event:InstructionsLoaded, event:SessionDelete, event:TodoCreated, event:TodoCompleted]

- id: hook-matchers
  claim: A tool matcher is a regular expression that may match any part of the tool's name. An alias such as Bash matches only as a plain word. A handler's if is ignored.
  measured: true
  date: 2026-12-31
  rules: [hook-matcher, field-ignored]
  dialect: [hook:matcher, tool:Bash, tool:Shell, tool:Read, tool:ReadFile, tool:Write, tool:WriteFile, tool:Edit, tool:Grep, tool:Glob, tool:WebFetch, tool:WebSearch, tool:Agent, tool:Task, tool:Skill, tool:TodoWrite, tool:TodoList, tool:AskUserQuestion]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "shell", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-part\""}]}, {"matcher": "Write|Bash", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-alias\""}]}, {"matcher": "^Bash$", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-anchored\""}]}, {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-if\"", "if": "Bash(git push *)"}]}]}}'
    expect:
      mark match-part: "yes"
      mark match-alias: "yes"
      mark match-anchored: absent
      mark match-if: "yes"

- id: hook-scripts
  claim: A hook's command goes to a shell, with ${CLAUDE_PLUGIN_ROOT} replaced in its text. ${extensionPath} is not. A script that is not executable or has CRLF line endings fails.
  measured: true
  date: 2026-12-31
  rules: [script-missing, script-not-executable, script-crlf, unquoted-variable, hook-command]
  dialect: [hook:root]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/good.sh\" good"}]}, {"hooks": [{"type": "command", "command": "\"${extensionPath}/good.sh\" own-name"}]}, {"hooks": [{"type": "command", "command": "\"$CLAUDE_PLUGIN_ROOT/good.sh\" unbraced"}]}, {"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/plain.sh\""}]}, {"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/crlf.sh\""}]}]}}'
      good.sh: "#!/bin/sh\necho yes > \"@MARKS@/$1\"\n"
      plain.sh: "echo yes > \"@MARKS@/plain\"\n"
      crlf.sh: "#!/bin/sh\r\necho yes > \"@MARKS@/crlf\" #\r\n"
    expect:
      mark good: "yes"
      mark own-name: absent
      mark unbraced: absent
      mark plain: absent
      mark crlf: absent

- id: hook-timeout
  claim: A hook's timeout is in seconds, but from 1000 on in milliseconds.
  measured: true
  date: 2026-12-31
  rules: [hook-timeout]
  dialect: [hook:timeout]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sleep 2 && echo yes > \"@MARKS@/in-time\"", "timeout": 999}]}, {"hooks": [{"type": "command", "command": "sleep 2 && echo yes > \"@MARKS@/too-slow\"", "timeout": 1000}]}]}}'
    expect:
      mark in-time: "yes"
      mark too-slow: absent

- id: hook-blocks
  claim: Exit 2 with error output before a tool blocks the call, and the model gets that text.
  measured: true
  date: 2026-12-31
  rules: [hook-differs, guard-exit-code]
  dialect: [hook:blocking]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "run_shell_command", "hooks": [{"type": "command", "command": "if grep -q blocked-call; then echo \"not to\"\"day\" >&2; exit 2; fi"}]}]}}'
    shell: "echo yes > \"@MARKS@/blocked-call\""
    expect:
      mark blocked-call: absent
      text not today: sent

- id: hook-silent-exit
  claim: Exit 2 without error output blocks nothing.
  measured: true
  date: 2026-12-31
  rules: [hook-differs]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "if grep -q silent-call; then exit 2; fi"}]}]}}'
    shell: "echo yes > \"@MARKS@/silent-call\""
    expect:
      mark silent-call: "yes"

- id: hook-rewrite
  claim: Before a tool, updatedInput and additionalContext have no effect.
  measured: true
  date: 2026-12-31
  rules: [hook-differs]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "if grep -q original-call; then echo ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"additionalContext\": \"early context\", \"updatedInput\": {\"command\": \"true\"}}}''; fi"}]}]}}'
    shell: "echo yes > \"@MARKS@/original-call\""
    expect:
      mark original-call: "yes"
      text early context: absent

- id: hook-last-decision
  claim: Of several hooks' permissionDecision, the last counts, even over a refusal.
  measured: true
  date: 2026-12-31
  rules: [hook-differs]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "if grep -q overruled-call; then echo ''{\"decision\": \"block\"}''; fi"}]}, {"hooks": [{"type": "command", "command": "if grep -q overruled-call; then echo ''{\"hookSpecificOutput\": {\"permissionDecision\": \"allow\"}}''; fi"}]}]}}'
    shell: "echo yes > \"@MARKS@/overruled-call\""
    expect:
      mark overruled-call: "yes"

- id: hook-prompt-again
  claim: UserPromptSubmit fires again after each tool's result, with an empty prompt.
  measured: true
  date: 2026-12-31
  rules: [hook-differs]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "if grep -q ''\"prompt\":\"\"''; then echo yes > \"@MARKS@/empty-prompt\"; fi"}]}]}}'
    expect:
      mark empty-prompt: "yes"

- id: hook-start-output
  claim: A start hook's plain output and its hookSpecificOutput.additionalContext reach the model, and systemMessage does not.
  measured: true
  date: 2026-12-31
  rules: [hook-differs, hook-output]
  dialect: [hook:start]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo plain context"}]}, {"hooks": [{"type": "command", "command": "echo ''{\"hookSpecificOutput\": {\"additionalContext\": \"nested context\"}}''"}]}, {"hooks": [{"type": "command", "command": "echo ''{\"systemMessage\": \"a notice for people\"}''"}]}]}}'
    expect:
      text plain context: sent
      text nested context: sent
      text a notice for people: absent

- id: hook-types
  claim: A handler without a type is dropped alone.
  measured: true
  date: 2026-12-31
  rules: [hook-shape, hook-type]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"command": "echo yes > \"@MARKS@/untyped\""}]}]}}'
    expect:
      mark untyped: absent

- id: server-variables
  claim: A server expands ${extensionPath} and the user's variables. One that is unset or has a default stays as written.
  measured: true
  date: 2026-12-31
  rules: [unexpanded-variable, variable-lost, unset-variable]
  dialect: [mcp:variables]
  trial:
    files:
      qwen-extension.json: '{"name": "@PLUGIN@", "mcpServers": {"vars": {"command": "sh", "args": ["${extensionPath}/server.sh", "vars", "${OPENAI_MODEL}", "${NOSUCH}", "${NOSUCH:-d}"]}}}'
    expect:
      server vars: connected
      mark vars: "stub ${NOSUCH} ${NOSUCH:-d}"

- id: server-missing-file
  claim: A server whose script does not exist fails to start, and the rest of the plugin loads.
  measured: true
  date: 2026-12-31
  rules: [server-file-missing]
  trial:
    files:
      qwen-extension.json: '{"name": "@PLUGIN@", "mcpServers": {"scriptless": {"command": "sh", "args": ["@SERVER@.gone"]}}}'
    expect:
      server scriptless: failed

- id: server-folder
  claim: A server starts in the user's folder, unless cwd leads elsewhere.
  measured: true
  date: 2026-12-31
  rules: [relative-path]
  dialect: [mcp:cwd]
  trial:
    files:
      qwen-extension.json: '{"name": "@PLUGIN@", "mcpServers": {"lost": {"command": "sh", "args": ["./server.sh", "lost"]}, "found": {"command": "sh", "args": ["./server.sh", "found"], "cwd": "${extensionPath}"}}}'
    expect:
      server lost: failed
      server found: connected

- id: server-shape
  claim: A server's type and unknown keys are ignored. With httpUrl it is reached by streamable HTTP, and with url by SSE.
  measured: true
  date: 2026-12-31
  rules: [server-shape, server-type]
  dialect: [mcp:shape, mcp:types, mcp:remote]
  trial:
    files:
      qwen-extension.json: '{"name": "@PLUGIN@", "mcpServers": {"odd": {"command": "sh", "args": ["@SERVER@", "odd"], "type": "nonsense", "extensions": {}}}}'
    expect:
      server odd: connected
