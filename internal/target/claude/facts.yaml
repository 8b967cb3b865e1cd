trials:
  manifest: .claude-plugin/plugin.json
  marketplace: .claude-plugin/marketplace.json

assumed:
- dead-link
- field-dropped
- literal-secret
- manifest-missing
- marketplace-empty
- marketplace-missing
- option-undeclared
- path-outside-plugin
- reference-lost
- remote-source-dropped
- restriction-lost
- server-unsupported
- server-url
- tool-withheld
- windows-interpreter

facts:
- id: install
  claim: claude plugin marketplace add REPOSITORY and then claude plugin install NAME@MARKETPLACE install a plugin.
  url: https://code.claude.com/docs/en/plugins/cli-reference
  measured: true
  date: 2026-10-21
  dialect: [install]
  trial:
    expect:
      plugin: loaded

- id: skill-fence
  claim: A skill whose opening --- is not on the first line, or that has no frontmatter, is never told to the model.
  measured: true
  date: 2026-12-25
  rules: [frontmatter-fence, frontmatter-missing]
  trial:
    files:
      skills/late/SKILL.md: "\n---\nname: late\ndescription: Text.\n---\nBody.\n"
      skills/bare/SKILL.md: "Body.\n"
    expect:
      skill late: hidden
      skill bare: hidden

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
  claim: Invalid YAML gets a second try with one-line values quoted. If that fails too, every field is lost and the model is not told of the skill.
  measured: true
  date: 2026-12-25
  rules: [frontmatter-yaml]
  trial:
    files:
      skills/colon/SKILL.md: "---\nname: colon\ndescription: Use when: asked\n---\nBody.\n"
      skills/wrapped/SKILL.md: "---\nname: wrapped\ndescription: Use\n  when: asked\n---\nBody.\n"
    expect:
      skill colon: "listed: Use when: asked"
      skill wrapped: hidden

- id: skill-repeated-key
  claim: Of a repeated key, the last value wins.
  measured: true
  date: 2026-12-25
  rules: [duplicate-key]
  trial:
    files:
      skills/twice/SKILL.md: "---\nname: twice\ndescription: First.\ndescription: Text.\n---\nBody.\n"
    expect:
      skill twice: "listed: Text."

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
  claim: A hook's command goes to a shell, so a script that is missing, is not executable or has CRLF line endings fails, and a path with a space needs quotes.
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
      mark plain: absent
      mark crlf: absent

- id: skill-crlf-repair
  claim: "With CRLF line endings the second try is stricter: it gives up on a value that holds a comment."
  measured: true
  date: 2026-12-25
  rules: [frontmatter-yaml]
  trial:
    files:
      skills/crlf/SKILL.md: "---\r\nname: crlf\r\ndescription: a: b #c\r\n---\r\nBody.\r\n"
    expect:
      skill crlf: hidden

- id: skill-hyphens
  claim: The frontmatter ends at the next --- anywhere, so later keys are lost, disable-model-invocation among them.
  measured: true
  date: 2026-12-25
  rules: [frontmatter-cut, manual-only-lost]
  trial:
    files:
      skills/cut/SKILL.md: "---\nname: cut\ndescription: Before --- after\ndisable-model-invocation: true\n---\nBody.\n"
    expect:
      skill cut: "listed: Before"

- id: skill-encoding
  claim: Files are read as UTF-8, and a bad byte becomes U+FFFD.
  measured: true
  date: 2026-12-25
  rules: [file-encoding]
  trial:
    files:
      skills/latin/SKILL.md: "---\nname: latin\ndescription: Caf@LATIN1@\n---\nBody.\n"
    expect:
      skill latin: "listed: Caf�"

- id: skill-description
  claim: A plugin's skill whose description is missing or is a list is never told to the model.
  measured: true
  date: 2026-12-25
  rules: [description-missing, field-type]
  trial:
    files:
      skills/mute/SKILL.md: "---\nname: mute\nlicense: MIT\n---\nBody.\n"
      skills/list/SKILL.md: "---\nname: list\ndescription: [a]\n---\nBody.\n"
    expect:
      skill mute: hidden
      skill list: hidden

- id: skill-length
  claim: description and when_to_use together are cut at 1536 UTF-16 units.
  measured: true
  date: 2026-12-25
  rules: [description-too-long, description-shortened]
  trial:
    files:
      skills/long/SKILL.md: "---\nname: long\ndescription: @1537*x@\n---\nBody.\n"
    expect:
      skill long: "listed: @1535*x@…"

- id: skill-switches
  claim: "disable-model-invocation takes true, yes, on or 1, and any other word counts as false. With user-invocable: false as well, nobody can invoke the skill."
  measured: true
  date: 2026-12-25
  rules: [field-value, skill-unreachable]
  trial:
    files:
      skills/manual/SKILL.md: "---\nname: manual\ndescription: Text.\ndisable-model-invocation: yes\n---\nBody.\n"
      skills/maybe/SKILL.md: "---\nname: maybe\ndescription: Text.\ndisable-model-invocation: maybe\n---\nBody.\n"
      skills/nobody/SKILL.md: "---\nname: nobody\ndescription: Text.\ndisable-model-invocation: true\nuser-invocable: false\n---\nBody.\n"
    expect:
      skill manual: hidden
      skill maybe: "listed: Text."
      skill nobody: absent

- id: skill-places
  claim: Only the folders directly in skills/ are read, and a skill is named after its folder.
  measured: true
  date: 2026-12-25
  rules: [skill-misplaced, renamed]
  trial:
    files:
      skills/group/deep/SKILL.md: "---\nname: deep\ndescription: Text.\n---\nBody.\n"
      skills/My Folder/SKILL.md: "---\nname: other\ndescription: Text.\n---\nBody.\n"
    expect:
      skill deep: absent
      skill My-Folder: "listed: Text."

- id: command-wins
  claim: A command hides a skill of the same name. A TOML command is not read.
  measured: true
  date: 2026-12-25
  rules: [shadowed, file-not-read, duplicate-name]
  trial:
    files:
      skills/same/SKILL.md: "---\nname: same\ndescription: Text.\n---\nBody.\n"
      commands/same.md: "---\ndescription: The command.\n---\n"
      commands/toml.toml: "prompt = \"a\"\n"
    expect:
      command same: "listed: The command."
      command toml: absent

- id: linked-prompts
  claim: An installed agent or command that is a symbolic link is passed over.
  measured: true
  date: 2026-12-25
  rules: [symlink-not-installed]
  trial:
    files:
      store/linked.md: "---\nname: linked\ndescription: Text.\n---\nBody.\n"
    links:
      agents/linked.md: ../store/linked.md
      commands/linked.md: ../store/linked.md
    expect:
      agent linked: absent
      command linked: absent

- id: agent-fields
  claim: An agent's tools and model are taken as written, and allowed-tools is no limit. Without a description it gets a generic one.
  measured: true
  date: 2026-12-25
  rules: [unknown-tool, unknown-model, field-ignored]
  dialect: [tool:Read, tool:Write, tool:Edit, tool:Grep, tool:Glob, tool:WebFetch, tool:WebSearch, tool:Agent, tool:Task, tool:Skill, tool:TodoWrite, tool:AskUserQuestion]
  trial:
    files:
      agents/odd.md: "---\nname: odd\ndescription: Odd.\ntools: Read, nosuch\nmodel: nosuch\n---\nBody.\n"
      agents/free.md: "---\nname: free\ndescription: Free.\nallowed-tools: Read\n---\nBody.\n"
      agents/plain.md: "---\nname: plain\ncolor: red\n---\nBody.\n"
    expect:
      "text Odd. (Tools: Read, nosuch)": sent
      "text Free. (Tools: All tools)": sent
      agent plain: "listed: Agent from @PLUGIN@ plugin"

- id: no-rules
  claim: A plugin has no rules, and its CLAUDE.md never reaches the model.
  measured: true
  date: 2026-12-25
  rules: [component-unsupported, component-dropped, becomes-skill, file-not-read]
  trial:
    files:
      CLAUDE.md: "A memory.\n"
      rules/a.md: "---\nalwaysApply: true\n---\nA standing rule.\n"
    expect:
      text A memory.: absent
      text A standing rule.: absent

- id: listing-budget
  claim: The listing of skills takes about 30,000 characters with the default model. Past that, later skills keep only their names.
  measured: true
  date: 2026-12-25
  rules: [listing-budget]

- id: manifest-json
  claim: A manifest that is not JSON stops the plugin.
  measured: true
  date: 2026-12-25
  rules: [invalid-json]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: "{\"name\": \"@PLUGIN@\",}"
    expect:
      plugin: absent

- id: manifest-name
  claim: A manifest with no name, or with a space in it, stops the plugin.
  measured: true
  date: 2026-12-25
  rules: [name-invalid, field-missing]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "two words"}'
    expect:
      plugin: absent

- id: manifest-path-form
  claim: A path in the manifest must start with ./, or the plugin is not loaded.
  measured: true
  date: 2026-12-25
  rules: [path-invalid]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "skills": "skills"}'
    expect:
      plugin: absent

- id: manifest-paths
  claim: commands in the manifest replaces the default folder, and a path that leads to nothing loses only itself.
  measured: true
  date: 2026-12-25
  rules: [path-missing, shadowed]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "commands": ["./gone", "./more"]}'
      commands/usual.md: "Text.\n"
      more/declared.md: "---\ndescription: Text.\n---\n"
    expect:
      command usual: absent
      command declared: "listed: Text."

- id: disabled
  claim: "defaultEnabled: false leaves an installed plugin switched off."
  measured: true
  date: 2026-12-25
  rules: [plugin-disabled]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "defaultEnabled": false}'
    expect:
      plugin: absent

- id: dependencies
  claim: A plugin that depends on an absent one is not loaded.
  measured: true
  date: 2026-12-25
  rules: [dependency-unsatisfied]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "dependencies": ["nosuch"]}'
    expect:
      plugin: absent

- id: option-shape
  claim: An option with an unknown key stops the plugin.
  measured: true
  date: 2026-12-25
  rules: [field-unknown]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "userConfig": {"a": {"type": "string", "title": "A", "description": "A", "odd": 1}}}'
    expect:
      plugin: absent

- id: options
  claim: A server that needs a required option which is unset is left out, and a hook in shell form that uses an option is refused.
  measured: true
  date: 2026-12-25
  rules: [option-unset]
  trial:
    alone: true
    files:
      .claude-plugin/plugin.json: '{"name": "@PLUGIN@", "userConfig": {"a": {"type": "string", "title": "A", "description": "A", "required": true}, "b": {"type": "string", "title": "B", "description": "B", "default": "x"}}}'
      .mcp.json: '{"mcpServers": {"needy": {"command": "sh", "args": ["@SERVER@", "needy", "${user_config.a}"]}}}'
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo ${user_config.b} > \"@MARKS@/option\""}]}]}}'
    expect:
      server needy: absent
      mark option: absent

- id: option-sensitive
  claim: An option's value is filled into a skill's body, unless the option is sensitive.
  measured: true
  date: 2026-12-25
  rules: [option-withheld]

- id: marketplace-reserved
  claim: Some marketplace names, such as agent-skills, are reserved, and adding one fails.
  measured: true
  date: 2026-12-25
  rules: [name-reserved]
  trial:
    alone: true
    files:
      .claude-plugin/marketplace.json: '{"name": "agent-skills", "owner": {"name": "a"}, "plugins": [{"name": "@PLUGIN@", "source": "./"}]}'
    expect:
      plugin: absent

- id: marketplace-source
  claim: An entry whose source lacks ./ or names no folder cannot be installed.
  measured: true
  date: 2026-12-25
  rules: [source-invalid, source-missing]
  trial:
    alone: true
    files:
      .claude-plugin/marketplace.json: '{"name": "@PLUGIN@", "owner": {"name": "a"}, "plugins": [{"name": "@PLUGIN@", "source": "./gone"}]}'
    expect:
      plugin: absent

- id: marketplace-entry
  claim: Where an entry and its plugin.json differ in name or version, plugin.json wins.
  measured: true
  date: 2026-12-25
  rules: [name-mismatch, version-mismatch]
  trial:
    alone: true
    files:
      .claude-plugin/marketplace.json: '{"name": "@PLUGIN@", "owner": {"name": "a"}, "plugins": [{"name": "another", "source": "./", "version": "9.0.0"}]}'
    expect:
      plugin: loaded

- id: validator
  claim: claude plugin validate checks manifests and frontmatter. Its directory profile also demands a README and a licence.
  measured: true
  date: 2026-12-25
  rules: [official-validator, catalogue-demand]

- id: hook-events
  claim: Hooks are groups of handlers under each event in hooks/hooks.json. A turn with one shell call fires SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, PostToolBatch, Stop, SessionEnd.
  measured: true
  date: 2026-12-25
  rules: [hook-event, hook-shape]
  dialect: [hook:shape, event:SessionStart, event:UserPromptSubmit, event:PreToolUse, event:PostToolUse, event:PostToolBatch, event:Stop, event:SessionEnd]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionStart\""}]}], "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-UserPromptSubmit\""}]}], "PreToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PreToolUse\""}]}], "PostToolUse": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PostToolUse\""}]}], "PostToolBatch": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-PostToolBatch\""}]}], "Stop": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-Stop\""}]}], "SessionEnd": [{"hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/on-SessionEnd\""}]}]}}'
    expect:
      mark on-SessionStart: yes
      mark on-UserPromptSubmit: yes
      mark on-PreToolUse: yes
      mark on-PostToolUse: yes
      mark on-PostToolBatch: yes
      mark on-Stop: yes
      mark on-SessionEnd: yes

- id: hook-other-events
  claim: claude plugin validate accepts 26 further events, which a short turn does not set off.
  measured: true
  date: 2026-12-25
  rules: [hook-event]
  dialect: [event:Setup, event:UserPromptExpansion, event:PostToolUseFailure, event:PermissionRequest, event:PermissionDenied, event:Notification, event:MessageDisplay, event:StopFailure, event:SubagentStart, event:SubagentStop, event:PreCompact, event:PostCompact, event:TeammateIdle, event:TaskCreated, event:TaskCompleted, event:Elicitation, event:ElicitationResult, event:ConfigChange, event:WorktreeCreate, event:WorktreeRemove, event:InstructionsLoaded, event:CwdChanged, event:FileChanged, event:DirectoryAdded, event:PreModelSwitch, event:PostModelSwitch]

- id: hook-matchers
  claim: A matcher is a tool's whole name in its own letter case, or a regular expression.
  measured: true
  date: 2026-12-25
  rules: [hook-matcher]
  dialect: [hook:matcher, tool:Bash]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-0\""}]}, {"matcher": "Ba.h", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-1\""}]}, {"matcher": "bash", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-2\""}]}, {"matcher": "Bas", "hooks": [{"type": "command", "command": "echo yes > \"@MARKS@/match-3\""}]}]}}'
    expect:
      mark match-0: yes
      mark match-1: yes
      mark match-2: absent
      mark match-3: absent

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
  claim: Exit 2 before a tool blocks the call, and the model gets the error output.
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
      text not today: sent

- id: hook-exit-1
  claim: Exit 1 before a tool blocks nothing.
  measured: true
  date: 2026-12-25
  rules: [guard-exit-code]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "if grep -q exit-one; then echo Blocked >&2; exit 1; fi"}]}]}}'
    shell: "echo yes > \"@MARKS@/exit-one\""
    expect:
      mark exit-one: yes

- id: hook-answer-words
  claim: A decision other than block or approve voids a hook's whole answer, as does an unknown permissionDecision, or text before the JSON.
  measured: true
  date: 2026-12-25
  rules: [hook-output]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "printf ''{\"decision\": \"allow\", \"hookSpecificOutput\": {\"hookEventName\": \"SessionStart\", \"additionalContext\": \"voided %s\"}}'' context"}]}]}}'
    expect:
      text voided context: absent

- id: plugin-packages
  claim: An install brings a plugin's npm packages only if a lockfile lies beside a package.json at its top.
  url: https://code.claude.com/docs/en/plugins-reference
  date: 2026-12-25
  rules: [package-not-installed]

- id: hook-start-output
  claim: Of a start hook's output, additionalContext reaches the model and systemMessage does not.
  measured: true
  date: 2026-12-25
  rules: [hook-differs, hook-output]
  dialect: [hook:start]
  trial:
    files:
      hooks/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo ''{\"hookSpecificOutput\": {\"hookEventName\": \"SessionStart\", \"additionalContext\": \"nested context\"}}''"}]}, {"hooks": [{"type": "command", "command": "echo ''{\"systemMessage\": \"a notice for people\"}''"}]}]}}'
    expect:
      text nested context: sent
      text a notice for people: absent

- id: hook-json-any-exit
  claim: "A hook's JSON counts whatever its exit code, and its reason wins over the error output. A child that the hook leaves running is not waited for."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "grep -q json-any-exit-call || exit 0; echo ''{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\", \"permissionDecisionReason\": \"no\"}}''; exit 1"}]}]}}'
    shell: "echo yes > \"@MARKS@/json-any-exit-call\""
    expect:
      mark json-any-exit-call: absent

- id: hook-context-limit
  claim: "Of a hook's context, 9,900 characters reach the model whole and 10,100 do not."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]

- id: hook-condition
  claim: "A handler's if is tested against each command of a shell line, past assignments and wrappers such as env, timeout and xargs. It holds when the line cannot be followed, and never outside a tool event. A path is matched as in .gitignore."
  measured: true
  date: 2026-12-25
  rules: [hook-differs]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "exit 2", "if": "Bash(git push:*)"}]}]}}'
    shell: "A=1 git push; echo yes > \"@MARKS@/condition-call\""
    expect:
      mark condition-call: absent

- id: hook-types
  claim: A handler without a type is dropped, and one under PreToolUse stops the whole plugin.
  measured: true
  date: 2026-12-25
  rules: [hook-shape, hook-type]
  trial:
    alone: true
    files:
      hooks/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"command": "true"}]}]}}'
    expect:
      plugin: absent

- id: server-variables
  claim: "A server's args expand ${CLAUDE_PLUGIN_ROOT} and ${VAR:-default}. ${PLUGIN_ROOT} and unset variables stay as written."
  measured: true
  date: 2026-12-25
  rules: [unexpanded-variable, unset-variable, variable-lost]
  dialect: [mcp:variables]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"vars": {"command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/server.sh", "vars", "${NOSUCH:-d}", "${PLUGIN_ROOT}"]}}}'
    expect:
      server vars: connected
      mark vars: d ${PLUGIN_ROOT}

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
  claim: A server starts in the user's folder, and cwd is ignored.
  measured: true
  date: 2026-12-25
  rules: [relative-path, field-ignored, server-differs]
  dialect: [mcp:cwd]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"relative": {"command": "sh", "args": ["./server.sh", "relative"], "cwd": "${CLAUDE_PLUGIN_ROOT}"}}}'
    expect:
      server relative: failed

- id: server-shape
  claim: A server with a url and no type, with the type local, or with a number in env is dropped alone. Arguments inside command make it fail.
  measured: true
  date: 2026-12-25
  rules: [server-shape, server-type, server-command]
  dialect: [mcp:shape, mcp:types, mcp:remote]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"untyped": {"url": "http://127.0.0.1:9/mcp"}, "local": {"command": "sh", "args": ["@SERVER@", "local"], "type": "local"}, "number": {"command": "sh", "args": ["@SERVER@", "number"], "env": {"A": 1}}, "line": {"command": "sh @SERVER@ line"}}}'
    expect:
      server untyped: absent
      server local: absent
      server number: absent
      server line: failed

- id: server-twins
  claim: Of two servers with the same command line, the second is dropped with no message.
  measured: true
  date: 2026-12-25
  rules: [duplicate-server]
  trial:
    files:
      .mcp.json: '{"mcpServers": {"first": {"command": "sh", "args": ["@SERVER@", "twin"]}, "second": {"command": "sh", "args": ["@SERVER@", "twin"]}}}'
    expect:
      server first: connected
      server second: absent

- id: workflows
  claim: >-
    Each workflows/*.js is listed beside the skills, under the name and description of its meta object.
    It is skipped unless that object is its first statement, holds only plain values, and has both keys.
  measured: true
  date: 2026-12-25
  rules: [field-missing, field-value]
  trial:
    files:
      workflows/file.js: "export const meta = { name: 'sweep', description: 'Sweeps.' }\n"
      workflows/sum.js: "export const meta = { name: 'sum', description: 'a' + 'b' }\n"
    expect:
      skill sweep: "listed: Sweeps."
      skill sum: absent

- id: text-names
  claim: >-
    The model reaches a plugin's agent or command only as PLUGIN:NAME, and its server's tool only as mcp__plugin_PLUGIN_SERVER__TOOL.
    A skill answers to the name in its frontmatter too.
  measured: true
  date: 2026-12-25
  rules: [wrong-name, dead-reference]

- id: text-arguments
  claim: >-
    In a skill that is given arguments, $0, $1 and so on become their words, inside code too.
    $1x, $1.50 and $1,500 stay, and \$1 becomes $1.
  measured: true
  date: 2026-12-25
  rules: [replaced-in-code]

- id: text-commands
  claim: >-
    When a skill loads, each command in backticks after a space and an exclamation mark is run, as is a block that opens with one.
    That holds inside a code fence and between double backticks. If a command fails, the skill is not loaded.
  measured: true
  date: 2026-12-25
  rules: [example-runs]
