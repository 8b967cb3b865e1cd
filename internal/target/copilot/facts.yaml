trials:
  manifest: .claude-plugin/plugin.json
  marketplace: .claude-plugin/marketplace.json

assumed:
- catalogue-demand
- dead-link
- duplicate-name
- field-dropped
- field-ignored
- field-value
- frontmatter-cut
- hook-type
- literal-secret
- marketplace-empty
- marketplace-missing
- name-mismatch
- package-not-installed
- path-invalid
- path-missing
- path-outside-plugin
- server-command
- server-url
- source-missing
- unset-variable
- version-mismatch
- windows-interpreter

facts:
- id: install
  claim: copilot plugin marketplace add REPOSITORY and then copilot plugin install NAME@MARKETPLACE install a plugin.
  url: https://docs.github.com/en/copilot/how-tos/copilot-cli/customize-copilot/plugins-finding-installing
  measured: true
  date: 2026-10-21
  dialect: [install]
  trial:
    expect:
      plugin: loaded

- id: skill-fence
  claim: A skill whose opening --- is not on the first line, or that has no frontmatter, is dropped.
  measured: true
  date: 2026-12-25
  rules: [frontmatter-fence, frontmatter-missing]
  trial:
    files:
      skills/late/SKILL.md: "\n---\nname: late\ndescription: Text.\n---\nBody.\n"
      skills/bare/SKILL.md: "Body.\n"
    expect:
      skill late: absent
      skill bare: absent

- id: skill-bom
  claim: A byte order mark before a skill's frontmatter does no harm.
  measured: true
  date: 2026-12-25
  rules: [byte-order-mark]
  trial:
    files:
      skills/bom/SKILL.md: "\uFEFF---\nname: bom\ndescription: Text.\n---\nBody.\n"
    expect:
      skill bom: "listed: Text."

- id: skill-comment
  claim: "An unquoted description is cut at a space and #, with no message."
  measured: true
  date: 2026-12-25
  rules: [value-cut]
  trial:
    files:
      skills/hash/SKILL.md: "---\nname: hash\ndescription: Fix issue #12 now\n---\nBody.\n"
    expect:
      skill hash: "listed: Fix issue"

- id: skill-yaml
  claim: Invalid YAML, such as an unquoted colon, drops the skill. Nothing is repaired.
  measured: true
  date: 2026-12-25
  rules: [frontmatter-yaml]
  trial:
    files:
      skills/colon/SKILL.md: "---\nname: colon\ndescription: Use when: asked\n---\nBody.\n"
      skills/wrapped/SKILL.md: "---\nname: wrapped\ndescription: Use\n  when: asked\n---\nBody.\n"
    expect:
      skill colon: absent
      skill wrapped: absent

- id: skill-repeated-key
  claim: Any repeated key drops the skill.
  measured: true
  date: 2026-12-25
  rules: [duplicate-key]
  trial:
    files:
      skills/twice/SKILL.md: "---\nname: twice\ndescription: First.\ndescription: Text.\n---\nBody.\n"
    expect:
      skill twice: absent

- id: skill-file-name
  claim: A skill's file must be named SKILL.md in exactly that letter case.
  measured: true
  date: 2026-12-25
  rules: [wrong-case, skill-file-missing]
  trial:
    files:
      skills/lower/skill.md: "---\nname: lower\ndescription: Text.\n---\nBody.\n"
    expect:
      skill lower: absent

- id: skill-unknown-key
  claim: A key that the client does not know, such as a misspelt switch, is ignored with no message.
  measured: true
  date: 2026-12-25
  rules: [field-misspelt]
  trial:
    files:
      skills/misspelt/SKILL.md: "---\nname: misspelt\ndescription: Text.\ndisable_model_invocation: true\n---\nBody.\n"
    expect:
      skill misspelt: "listed: Text."

- id: git-install
  claim: An install from git has only what is committed, and a link that leaves the repository leads nowhere.
  measured: true
  date: 2026-12-25
  rules: [ignored-by-git, symlink-leaves-source, symlink-not-installed]
  trial:
    files:
      skills/ignored/SKILL.md: "---\nname: ignored\ndescription: Text.\n---\nBody.\n"
      .gitignore: "skills/ignored/\n"
    expect:
      skill ignored: absent

- id: hook-scripts
  claim: A hook's command goes to a shell, so a script that is missing or has CRLF line endings fails, and a path with a space needs quotes. One that is not executable still runs.
  measured: true
  date: 2026-12-25
  rules: [script-missing, script-not-executable, script-crlf, unquoted-variable, hook-command]
  dialect: [hook:root]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/good.sh\""}]}, {"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/plain.sh\""}]}, {"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/crlf.sh\""}]}]}}'
      good.sh: "#!/bin/sh\necho yes > \"@MARKS@/good\"\n"
      plain.sh: "echo yes > \"@MARKS@/plain\"\n"
      crlf.sh: "#!/bin/sh\r\necho yes > \"@MARKS@/crlf\" #\r\n"
    expect:
      mark good: yes
      mark plain: yes
      mark crlf: absent

- id: encoding
  claim: A bad byte becomes U+FFFD in a skill, and drops an agent.
  measured: true
  date: 2026-12-25
  rules: [file-encoding]
  trial:
    files:
      skills/latin/SKILL.md: "---\nname: latin\ndescription: Caf@LATIN1@\n---\nBody.\n"
      agents/latin.md: "---\nname: latin\ndescription: Caf@LATIN1@\n---\nBody.\n"
    expect:
      skill latin: "listed: Caf�"
      agent latin: absent

- id: skill-description
  claim: Without a description, the first three lines of the body that are no headings stand in.
  measured: true
  date: 2026-12-25
  rules: [description-missing]
  trial:
    files:
      skills/mute/SKILL.md: "---\nname: mute\nlicense: MIT\n---\n# Title\na\nb\nc\nd\n"
    expect:
      skill mute: "listed: a b c"

- id: skill-length
  claim: A description of over 1024 UTF-16 units drops the skill.
  measured: true
  date: 2026-12-25
  rules: [description-too-long, description-shortened]
  trial:
    files:
      skills/long/SKILL.md: "---\nname: long\ndescription: @513*😀@\n---\nBody.\n"
      skills/full/SKILL.md: "---\nname: full\ndescription: @1024*é@\n---\nBody.\n"
    expect:
      skill long: absent
      skill full: "listed: @1024*é@"

- id: skill-types
  claim: "A field of the wrong type drops the skill, as argument-hint: [file] does. A real disable-model-invocation: true hides it."
  measured: true
  date: 2026-12-25
  rules: [field-type, manual-only-lost]
  trial:
    files:
      skills/hint/SKILL.md: "---\nname: hint\ndescription: Text.\nargument-hint: [file]\n---\nBody.\n"
      skills/manual/SKILL.md: "---\nname: manual\ndescription: Text.\ndisable-model-invocation: true\n---\nBody.\n"
    expect:
      skill hint: absent
      skill manual: hidden

- id: names
  claim: The name of a skill or command is ASCII and starts with a letter or digit. A command takes the name in its frontmatter.
  measured: true
  date: 2026-12-25
  rules: [name-invalid, renamed]
  trial:
    files:
      skills/dash/SKILL.md: "---\nname: -dash\ndescription: Text.\n---\nBody.\n"
      commands/file.md: "---\nname: chosen\ndescription: Text.\n---\nBody.\n"
    expect:
      skill -dash: absent
      command chosen: "listed: Text."

- id: places
  claim: Nested skills load. Skills in a folder that starts with a dot do not, and nor do agents in a subfolder.
  measured: true
  date: 2026-12-25
  rules: [skill-misplaced, file-not-read]
  trial:
    files:
      skills/group/deep/SKILL.md: "---\nname: deep\ndescription: Text.\n---\nBody.\n"
      skills/.dot/SKILL.md: "---\nname: dot\ndescription: Text.\n---\nBody.\n"
      agents/sub/low.md: "---\nname: low\ndescription: Text.\n---\nBody.\n"
    expect:
      skill deep: "listed: Text."
      skill dot: absent
      agent low: absent

- id: agents
  claim: An agent is named after its file, and needs a description.
  measured: true
  date: 2026-12-25
  rules: [description-missing, field-missing]
  trial:
    files:
      agents/stem.agent.md: "---\nname: other\ndescription: Text.\n---\nBody.\n"
      agents/mute.md: "---\nname: mute\nmodel: a\n---\nBody.\n"
    expect:
      agent stem: "listed: Text."
      agent mute: absent

- id: no-rules
  claim: No rule of a plugin reaches the model.
  measured: true
  date: 2026-12-25
  rules: [component-unsupported, component-dropped, becomes-skill]
  trial:
    files:
      rules/a.md: "---\nalwaysApply: true\n---\nA standing rule.\n"
    expect:
      text A standing rule.: absent

- id: listing-budget
  claim: The listing of skills takes about 15,000 characters. Past that, later skills keep only their names.
  measured: true
  date: 2026-12-25
  rules: [listing-budget]

- id: manifest-json
  claim: Through a marketplace, the default folders load even if the manifest is not JSON or is missing.
  measured: true
  date: 2026-12-25
  rules: [invalid-json, manifest-missing]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: "{\"name\": \"@PLUGIN@\",}"
    expect:
      plugin: loaded

- id: manifest-paths
  claim: A path in a legacy manifest replaces the default folder. A root hooks.json hides hooks/hooks.json.
  measured: true
  date: 2026-12-25
  rules: [shadowed]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "agents": "more"}'
      agents/usual.md: "---\nname: usual\ndescription: Text.\n---\nBody.\n"
      more/declared.md: "---\nname: declared\ndescription: Text.\n---\nBody.\n"
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/under\""}]}]}}'
      hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/over\""}]}]}}'
    expect:
      agent usual: absent
      agent declared: "listed: Text."
      mark under: absent
      mark over: yes

- id: package-layout
  claim: An Agent Plugins manifest switches off the root agents, commands, hooks and .mcp.json. In its mcp.json, a server with no type or with an unknown key is skipped.
  measured: true
  date: 2026-12-25
  rules: [shadowed, layout-chosen, field-unknown, server-type]
  dialect: [mcp:types]
  trial:
    alone: true
    files:
      plugin.json: '{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "@PLUGIN@"}'
      agents/off.md: "---\nname: off\ndescription: Text.\n---\nBody.\n"
      com.github.copilot/agents/own.md: "---\nname: own\ndescription: Text.\n---\nBody.\n"
      mcp.json: '{"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json", "mcpServers": {"typed": {"command": "sh", "args": ["@SERVER@", "typed"], "type": "stdio"}, "untyped": {"command": "sh", "args": ["@SERVER@", "untyped"]}, "extended": {"command": "sh", "args": ["@SERVER@", "extended"], "type": "stdio", "extensions": {}}}}'
    expect:
      agent off: absent
      agent own: "listed: Text."
      server typed: connected
      server untyped: absent
      server extended: absent

- id: marketplace
  claim: A marketplace needs an owner. A source of the kind local, npm or archive voids the whole file.
  measured: true
  date: 2026-12-25
  rules: [source-invalid, remote-source-dropped, field-missing]
  trial:
    alone: true
    files:
      .claude-plugin/marketplace.json: '{"name": "@PLUGIN@", "owner": {"name": "a"}, "plugins": [{"name": "@PLUGIN@", "source": {"source": "local", "path": "./"}}]}'
    expect:
      plugin: absent

- id: hook-events
  claim: Hooks are groups of handlers under each event in hooks/hooks.json. A turn with one shell call fires SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, Stop, SessionEnd.
  measured: true
  date: 2026-12-25
  rules: [hook-event, hook-shape]
  dialect: [hook:shape, event:SessionStart, event:UserPromptSubmit, event:PreToolUse, event:PostToolUse, event:Stop, event:SessionEnd]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionStart\""}]}], "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-UserPromptSubmit\""}]}], "PreToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PreToolUse\""}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PostToolUse\""}]}], "Stop": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-Stop\""}]}], "SessionEnd": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionEnd\""}]}]}}'
    expect:
      mark on-SessionStart: yes
      mark on-UserPromptSubmit: yes
      mark on-PreToolUse: yes
      mark on-PostToolUse: yes
      mark on-Stop: yes
      mark on-SessionEnd: yes

- id: hooks-disabled
  claim: 'With "disableAllHooks": true at the top of a hooks file, none of its hooks runs.'
  measured: true
  date: 2026-12-31
  rules: [shadowed]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"disableAllHooks": true, "hooks": {"sessionStart": [{"type": "command", "bash": "echo yes > \"@MARKS@/disabled\""}]}}'
    expect:
      mark disabled: absent

- id: hook-other-events
  claim: PermissionRequest and PostToolUseFailure fire in either spelling, when a call needs approval or fails.
  measured: true
  date: 2026-12-25
  rules: [hook-event]
  dialect: [event:PermissionRequest, event:PostToolUseFailure, event:permissionRequest, event:postToolUseFailure]

- id: hook-native-events
  claim: Copilot's own camelCase events take flat handlers, with the command under bash.
  measured: true
  date: 2026-12-25
  rules: [hook-event, hook-shape]
  dialect: [event:sessionStart, event:userPromptSubmitted, event:preToolUse, event:postToolUse, event:agentStop, event:sessionEnd]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"sessionStart": [{"type": "command", "bash": "echo yes > \"@MARKS@/native-sessionStart\""}], "userPromptSubmitted": [{"type": "command", "bash": "echo yes > \"@MARKS@/native-userPromptSubmitted\""}], "preToolUse": [{"type": "command", "bash": "echo yes > \"@MARKS@/native-preToolUse\""}], "postToolUse": [{"type": "command", "bash": "echo yes > \"@MARKS@/native-postToolUse\""}], "agentStop": [{"type": "command", "bash": "echo yes > \"@MARKS@/native-agentStop\""}], "sessionEnd": [{"type": "command", "bash": "echo yes > \"@MARKS@/native-sessionEnd\""}]}}'
    expect:
      mark native-sessionStart: yes
      mark native-userPromptSubmitted: yes
      mark native-preToolUse: yes
      mark native-postToolUse: yes
      mark native-agentStop: yes
      mark native-sessionEnd: yes

- id: hook-documented
  claim: The docs name further events, and pair Copilot's tools with Claude Code's.
  url: https://github.com/github/docs/blob/05da5bc3/content/copilot/reference/hooks-reference.md
  date: 2026-12-25
  rules: [hook-event, hook-matcher]
  dialect: [event:SubagentStop, event:PreCompact, event:subagentStart, event:subagentStop, event:preCompact, event:notification, event:errorOccurred, event:userPromptTransformed, tool:powershell, tool:rg, tool:update_todo, tool:AskUserQuestion, tool:WebFetch, tool:WebSearch, tool:Task, tool:TodoWrite, tool:ask_user, tool:web_fetch, tool:web_search, tool:Grep, tool:Glob]

- id: tool-names
  claim: The model is offered bash, view, create, edit, grep, glob, task and skill. Under Claude Code's event names, a matcher may use Read, Write and Edit too.
  measured: true
  date: 2026-12-25
  rules: [hook-matcher]
  dialect: [tool:view, tool:create, tool:edit, tool:grep, tool:glob, tool:task, tool:skill, tool:Read, tool:Write, tool:Edit]
  trial:
    expect:
      tool bash: offered
      tool view: offered
      tool create: offered
      tool edit: offered
      tool grep: offered
      tool glob: offered
      tool task: offered
      tool skill: offered

- id: hook-matchers
  claim: A matcher is a regular expression over the whole name. Under PreToolUse either spelling of a tool matches.
  measured: true
  date: 2026-12-25
  rules: [hook-matcher]
  dialect: [hook:matcher, tool:Bash, tool:bash]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-0\""}]}, {"matcher": "bash", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-1\""}]}, {"matcher": "Bas", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-2\""}]}]}}'
    expect:
      mark match-0: yes
      mark match-1: yes
      mark match-2: absent

- id: hook-empty-matcher
  claim: An empty matcher under PreToolUse voids the whole hooks file. A malformed server voids the whole of a legacy .mcp.json.
  measured: true
  date: 2026-12-25
  rules: [hook-matcher, server-shape]
  dialect: [mcp:shape]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/beside\""}]}], "PreToolUse": [{"matcher": "", "hooks": [{"type": "command", "command": "true"}]}]}}'
      .mcp.json: '{"mcpServers": {"number": {"command": "sh", "args": ["@SERVER@", "number"], "env": {"A": 1}}, "sound": {"command": "sh", "args": ["@SERVER@", "sound"]}}}'
    expect:
      mark beside: absent
      server sound: absent

- id: hook-timeout
  claim: A hook's timeout is in seconds.
  measured: true
  date: 2026-12-25
  rules: [hook-timeout]
  dialect: [hook:timeout]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sleep 0.3 && echo yes > \"@MARKS@/slow\"", "timeout": 30}]}]}}'
    expect:
      mark slow: yes

- id: hook-blocks
  claim: Any exit but 0 before a tool blocks the call, and the error output is lost.
  measured: true
  date: 2026-12-25
  rules: [hook-differs, guard-exit-code]
  dialect: [hook:blocking]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "if grep -q blocked-call; then echo \"not to\"\"day\" >&2; exit 2; fi"}]}]}}'
    shell: "echo yes > \"@MARKS@/blocked-call\""
    expect:
      mark blocked-call: absent
      text not today: absent

- id: hook-start-output
  claim: Of a start hook's output, only a top-level additionalContext reaches the model.
  measured: true
  date: 2026-12-25
  rules: [hook-differs, hook-output]
  dialect: [hook:start]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo ''{\"hookSpecificOutput\": {\"hookEventName\": \"SessionStart\", \"additionalContext\": \"nested context\"}}''"}]}, {"hooks": [{"type": "command", "command": "echo ''{\"additionalContext\": \"top context\"}''"}]}]}}'
    expect:
      text nested context: absent
      text top context: sent

- id: hook-dialects
  claim: "Under preToolUse only top-level keys count, such as permissionDecision and modifiedArgs. Under PreToolUse those inside hookSpecificOutput count too."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"preToolUse": [{"type": "command", "bash": "grep -q dialects-call || exit 0; echo ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"no\"}}''"}]}}'
    shell: "echo yes > \"@MARKS@/dialects-call\""
    expect:
      mark dialects-call: "yes"

- id: hook-patches
  claim: "A GPT model has apply_patch in place of create and edit. Under PreToolUse a hook gets it as Edit, with the patch as the whole input. A subagent is started by Agent."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  dialect: [tool:apply_patch, tool:Agent]

- id: hook-subagents
  claim: "UserPromptSubmit and Stop also fire for a subagent, with an agent_id."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]

- id: hook-permission-request
  claim: "PermissionRequest fires even when all tools are allowed. Under either name it has the camelCase payload, and a top-level behavior decides."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "grep -q permission-request-call || exit 0; echo ''{\"behavior\": \"deny\", \"message\": \"no\"}''"}]}]}}'
    shell: "echo yes > \"@MARKS@/permission-request-call\""
    expect:
      mark permission-request-call: absent

- id: hook-notice
  claim: "A headless run does not show a systemMessage. At the start and after a call, exit 2 shows the error output as a warning."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]

- id: server-variables
  claim: "A legacy .mcp.json expands the root variables and ${VAR:-default}, but not ${PLUGIN_DATA}."
  measured: true
  date: 2026-12-25
  rules: [unexpanded-variable, variable-lost, server-unsupported]
  dialect: [mcp:variables]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"vars": {"command": "sh", "args": ["${PLUGIN_ROOT}/server.sh", "vars", "${NOSUCH:-d}", "${PLUGIN_DATA}"]}}}'
    expect:
      server vars: connected
      mark vars: d ${PLUGIN_DATA}

- id: server-missing-file
  claim: A server whose script does not exist fails to start, and the rest of the plugin loads.
  measured: true
  date: 2026-12-25
  rules: [server-file-missing]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"scriptless": {"command": "sh", "args": ["@SERVER@.gone"]}}}'
    expect:
      server scriptless: failed

- id: server-folder
  claim: A legacy server starts in the plugin, but a relative cwd leads into the user's folder.
  measured: true
  date: 2026-12-25
  rules: [relative-path, server-differs]
  dialect: [mcp:cwd]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"found": {"command": "sh", "args": ["./server.sh", "found"]}, "lost": {"command": "sh", "args": ["./server.sh", "lost"], "cwd": "."}}}'
    expect:
      server lost: failed
      server found: connected

- id: server-remote
  claim: A remote server may be labelled http, sse or streamable-http.
  url: https://docs.github.com/en/copilot/reference/copilot-cli-reference/cli-plugin-reference
  date: 2026-10-21
  rules: [server-type]
  dialect: [mcp:remote]

- id: agent-tool-families
  claim: >-
    An agent's list can only give tools. Edit and Write each give both create and edit, while create gives only itself.
    SERVER/TOOL gives one tool of a server, and SERVER/* all of them.
  measured: true
  date: 2026-12-25
  rules: [tool-withheld]

- id: server-tool-list
  claim: A legacy server offers only the tools in its tools list.
  measured: true
  date: 2026-12-25
  rules: [restriction-lost]

- id: text-names
  claim: >-
    The model reaches a plugin's agent only as PLUGIN:NAME, and a skill or command only by its bare name. It has no Task or Bash tool.
  measured: true
  date: 2026-12-25
  rules: [wrong-name, reference-lost]
