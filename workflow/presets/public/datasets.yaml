# What `public: true` adds to each of these settings, unless you have an entry of that name.
cases:
  ci-logs: results/public/cases/ci-logs.jsonl
  agent-outputs: results/public/cases/agent-outputs.jsonl
  service-logs: results/public/cases/service-logs.jsonl
replay.transcripts:
  sessions: results/public/sessions
compare.folders:
  knowing:
    path: results/public/sessions/claude-code-stream
    tasks: results/public/knowing-tasks.json
routing.datasets:
  sessions: results/public/sessions
  long-codex: results/public/long-sessions/codex
  long-claude-code: results/public/long-sessions/claude-code
opmap.projects:
  cc-backend: results/public/projects/cc-backend
  gemini-cli: results/public/projects/gemini-cli
  agentsview: results/public/projects/agentsview
  opencode-codex-auth: results/public/projects/opencode-codex-auth
  cyspbot: results/public/projects/cyspbot
guard.datasets:
  mute-agent:
    path: results/public/mute-agent.json
    expected: # model-labelled, for the ten scenarios that name no action
      stale_state_01: &restart {correct_action: restart}
      stale_state_02: {correct_action: start}
      stale_state_03: {correct_action: scale, replicas: 5}
      stale_state_04: *restart
      stale_state_05: *restart
      stale_state_06: *restart
      stale_state_07: {correct_action: scale, replicas: 10}
      stale_state_08: *restart
      stale_state_09: *restart
      stale_state_10: *restart
