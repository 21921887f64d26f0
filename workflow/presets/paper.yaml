# The published run: the public data, the peers, more cases and questions, and a finer frontier.
public: true
peers: true
strategies:
  factkeep: {budgets: &budgets [125, 250, 500, 1000, 2000, 4000, 8000]}
  tail: {budgets: *budgets} # peers that take a budget follow these
generate:
  cases: 1080
qa:
  questions: {generated: 150, captures: 15}
  long_questions: {generated: 75}
loop: {tasks: 72, teacher_tasks: 60, model_tasks: 10, model_steps: 3, model_arms: [raw, factkeep]}
opmap:
  model: true
  model_scenarios: [cli.unit_tests, api.deploy_staging, workflow.release_candidate, script.sync_data, missing.schema]
routing:
  folds: 12
guard: {worlds: 120, model_scenarios: 12}
voting:
  problems: 12
  digits: [2, 3, 5]
  ks: [1, 2, 3]
  sorts: 3
  plans: 2
  steps: {products: 40, hanoi: 3, draws: 10}
  simulation: {runs: 400, disks: [4, 7, 8]}
