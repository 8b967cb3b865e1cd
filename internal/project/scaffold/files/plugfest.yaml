formatVersion: 1

# Every other key is optional. To publish from this repository, set:
#
# layout: repository
# metadata:
#   repository: https://github.com/OWNER/REPOSITORY

targets:
  claude:
  codex:
    entry:
      category: Productivity
      policy: { installation: AVAILABLE, authentication: ON_INSTALL }
  copilot:
  cursor:
  gemini:
  antigravity:
  agent-plugins:
