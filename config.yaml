# Every setting, at its default. Delete what you do not change. An unknown key is an error.
# Paths are relative to the folder in which the pipeline runs.

# quick or paper: an overlay on this file. Also: --config preset=quick
preset: null

# What goes into the summary and the report, such as [fidelity, replay]; null is every study.
# Only qa, loop and voting need the model.
studies: null

# Seeds the corpus, the choice of questions and every interval.
seed: 42

# Also run the studies on public logs and sessions, a download of 380 MB. See docs/public.md.
public: false
mirror: https://raw.githubusercontent.com # serves them as MIRROR/OWNER/NAME/COMMIT/PATH

# Cost by cause, and a plan of settings scored on sessions that did not choose it. See docs/audit.md.
audit:
  public: true # the traces of public sessions in corpus/traces
  # Your own transcripts or exported traces, each a file or a folder. No other path is read.
  #   mine: ~/.claude/projects
  transcripts: {}
  prices: null # a file of prices that override the built-in ones
  price_as: {} # whose prices stand in for a model, for `unpriced` ones or for `all`

generate:
  cases: 270 # spread evenly over nine categories and their layouts
  scale: 1.0 # multiplies the bulk of each output; at 1, sizes follow real outputs

capture:
  # Your own commands, run to make the dataset `commands`. See docs/captures.md.
  #   - name: unit-tests
  #     command: pytest --junitxml=report.xml
  #     cwd: ../my-project
  #     sources: [{format: junit, file: report.xml}]
  commands: []
  rtk_live: false # also run each command through RTK, which runs it a second time

# Your own case files, each a dataset beside `generated` and `captures`. See docs/fidelity.md.
#   my-logs: data/my-logs.jsonl
#   ci: {path: data/ci.jsonl, hold_out: true} # gives ci-tuning and ci-held-out
cases: {}

# What to compare. Set one to null to leave it out. Each entry takes:
#   use       a built-in name or module:function; by default the entry's own name
#   options   keyword arguments for it
#   command   instead of `use`: a program that reads stdin and writes stdout
#   timeout   seconds for one case (30)
#   controls  also run head, tail and head_tail at this strategy's token budget (true)
#   budgets   token budgets to sweep; each adds an arm such as factkeep~1000
strategies:
  raw: {}
  head: {options: {chars: 4000}}
  tail: {options: {chars: 4000}}
  head_tail: {options: {chars: 4000}}
  rule_fast: {}
  factkeep: {budgets: [250, 1000, 4000]}
  hook: {} # factkeep as the Claude Code hook applies it
  rtk_live: {controls: false} # only on datasets that hold its recordings
  # mine: {use: "my_module:compress"}
  # errors-only: {command: "awk 'tolower($0) ~ /error|fail/'", timeout: 5}

# Also run RTK, Headroom, tooltrim, snipp and leancontext. Needs `uv sync --extra peers`.
# See docs/peers.md. Also: --config peers=true
peers: false

model:
  local:
    repo: ibm-granite/granite-4.0-350m # a Hugging Face name or a folder
    revision: bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2
    compute_type: float32 # int8 is faster, but can fake a win for compression
    context_limit: 4096 # a longer prompt is reported, never cut
  # An OpenAI-compatible server answers instead only if it is named here. See docs/models.md.
  #   base_url: http://127.0.0.1:8080/v1
  #   model: my-model
  #   api_key_env: MY_API_KEY
  endpoint: null

qa:
  questions: {generated: 30, captures: 9} # how many to ask about each dataset
  long_questions: {} # the same for outputs above cases.max_tokens, reported as DATASET-long
  long_tokens: 3000 # the most for those; keep it under the model's context limit
  strategies: [factkeep, rule_fast, tail@factkeep] # raw and no_context are always asked
  cases: # the outputs asked about
    min_tokens: 100
    max_tokens: 600
    prefer: factkeep # if this is in qa.strategies, the cases that it cuts are drawn first
    min_cut: 0.25 # by at least this share of their tokens
  answer_tokens: 48

# Debugging episodes with real pytest. See docs/loop.md.
loop:
  tasks: 36 # for the scripted debugger; 36 gives six projects each of six kinds, and 0 skips it
  teacher_tasks: 30 # episodes on other projects, for the router to learn from
  strategies: {factkeep: factkeep, masked: mask} # beside raw, each without and with the router
  masking: {keep_turns: 3, every_turns: 2, batch_chars: 300} # small, since episodes are short
  tail_chars: 400 # what short-tail keeps; it and rule_fast are lossy arms that always run
  steps: 30 # the most for one episode
  model_tasks: 2 # for the model; an endpoint's code runs here unsandboxed, and 0 skips it
  model_arms: [raw, factkeep, factkeep+router]
  model_steps: 5 # the most for one episode of the local model
  seconds: 600 # the most for one episode
  dollars: 1 # the most for one episode, at the prices of price_as
  test_timeout: 30 # seconds for one run of pytest
  price_as: {all: gpt-5} # whose prices stand in for a model, for `unpriced` ones or for `all`
  prices: null # a file of prices that override the built-in ones

# Operation maps against normal repo access, on 17 scenarios. See docs/opmap.md.
opmap:
  scripted: true # a written policy plays every mode
  model: false # the model plays too; with both false, the study is skipped
  scenarios: [] # ids such as output.logs; empty means all
  variants: 3 # of each scenario; the seed draws their wording, values and files
  price_as: claude-sonnet-4-5 # whose prices every run is charged, with the cache
  projects: {} # NAME: FOLDER of a repo that holds a queries.jsonl, to test the resolver on
  steps: 8 # the most for one run
  model_modes: [baseline, tmp_assisted]
  model_scenarios: [] # empty means the same as scenarios
  model_variants: 1
  model_steps: 4 # the most for one run of the local model
  model_tokens: 2500 # and the most that it reads in one

# Predicting an agent's next call. See docs/router.md. No other path is read.
routing:
  evaluate: true # false leaves the study out; the router is still trained if `loop` needs it
  router:
    precision: 0.9 # what its thresholds must reach on validation projects
    acts_on: [read, search, wait] # what it may do alone; add test if your tests change nothing
  train_on: [] # transcripts for results/router.skops; by default the scripted episodes
  # Your own transcripts, of two projects or more, each cross-validated beside `episodes`.
  #   my-runs: data/runs
  datasets: {}
  folds: 4

# Control against treatment, from transcripts. See docs/compare.md.
compare:
  scripted: true # the example runs in corpus/transcripts, made with a scripted model
  # Your own <task>-control.jsonl and <task>-treatment.jsonl files. No other path is read.
  #   my-runs: {path: data/runs, tasks: data/tasks.yaml}
  folders: {}
  # Runs your agent, at your expense, for each task, mode and repeat.
  #   tasks: data/tasks.yaml
  #   repo: ../my-project
  #   control: [my-agent, "--task={prompt}", "--log={transcript}"]
  #   treatment: [my-agent, --lean, "--task={prompt}", "--log={transcript}"]
  #   repeats: 3
  runner: null
  prices: null # a file of prices that override the built-in ones
  price_as: {} # whose prices stand in for a model, for `unpriced` ones or for `all`

# What each strategy would have saved on recorded sessions. See docs/replay.md.
replay:
  scripted: true # the example runs in corpus/transcripts, made with a scripted model
  # Your own transcripts, each a file or a folder. No other path is read.
  #   mine: ~/.claude/projects
  transcripts: {}
  # Built-in names, peers, dedupe, mask or module:function, alone or joined by +.
  strategies: [factkeep, hook, dedupe, factkeep+dedupe, mask, factkeep+dedupe+mask, head_tail]
  mask: # null takes the default of compress_messages
    keep_turns: null # outputs of this many latest turns are never masked (5)
    every_turns: null # the fewest turns between two batches (10)
    batch_chars: null # the least text that a batch removes (160000)
  prices: null # a file of prices that override the built-in ones
  price_as: {} # whose prices stand in for a model, for `unpriced` ones or for `all`
  timeout: 30 # seconds for one output

# A graph-constrained agent against an interactive one. See docs/guard.md.
guard:
  scripted: true # play both agents' scripts
  scenarios: null # your file in Mute Agent's format; null takes the built-in 30 and 60 more
  expected: {} # what a file leaves unsaid, as in {ID: {correct_action: scale, replicas: 5}}
  datasets: {} # more such files, each reported apart, as in {NAME: {path: FILE, expected: {}}}
  graph: null # your constraint graph; null takes the built-in one
  worlds: 60 # generated worlds, each played at five levels of ambiguity
  model_scenarios: 0 # scenarios also played with the model behind both agents
  session:
    context_ttl_seconds: 300 # how long a look at a service keeps it in focus
    enforce_ttl: true # false: focus never expires
    time_multiplier: 1 # how fast the virtual clock runs
  reflections: 3 # retries that the interactive agent gets after errors
  answer_seconds: 30 # simulated wait for each answer from the user
  api_checks_roles: true # false: the API obeys any role, as with a shared service account

voting:
  problems: 2 # multiplications of each size, solved directly, by votes and by decomposition
  digits: [2, 3] # the sizes: digits in each factor
  sorts: 0 # lists of six numbers, sorted directly and by merge sort
  plans: 0 # two-digit products that the model splits itself, which is slow on a CPU
  ks: [1, 3] # leads in votes to try
  max_samples: 9 # a vote ends here, and its leader wins; keep it well above the largest k
  temperature: 0.1 # of every draw but the greedy and reworded ones
  steps: # steps that the model gets wrong at times, on which the theory is tested against the model
    products: 2 # long multiplications, in which a step multiplies by one digit
    digits: 3 # of the first factor: the size of a step
    length: 3 # digits of the second factor: the steps in a problem
    hanoi: 0 # Hanoi moves, which are slow on a CPU
    hanoi_disks: 3 # in the game that those moves come from
    hanoi_tokens: 48 # a longer reply is red-flagged; MAKER allows 750
    draws: 5 # in each step's pool, which every k reads; at most 10 are reworded
  simulation: # Hanoi with a noisy sampler in place of the model
    runs: 100 # for each size and k
    error_rate: 0.1 # of one draw
    disks: [4, 7] # the sizes
    ks: [1, 2, 3, 4] # leads in votes to try

# How the work is cut up. See docs/cluster.md.
jobs:
  shard_cases: 5000 # a larger dataset is compressed and graded in jobs of about this many cases
  threads: 8 # reserved for each job that runs the model, plays episodes or replays transcripts
  model_mb: 12000 # reserved for each job that loads the local model

report:
  failures: 5 # shown for each strategy and dataset, with their text; 0 shows none
  private: false # also put private cases' text and names in the tables and page, for you alone

# What makes the run exit non-zero. See docs/gate.md.
gate:
  # Limits on rows of the summary. In study, dataset, arm and metric, * stands for any name.
  #   - {study: fidelity, arm: factkeep, metric: all_facts, min: 0.95}
  floors: []
  baseline: null # a copy of an earlier summary.csv
  no_drop: [{metric: all_facts}, {metric: safe_cut}, {metric: accuracy}] # against the baseline
