# Every stage, the model too, on a small sample: a check that the pipeline works, not evidence.
generate:
  cases: 54
strategies:
  factkeep: {budgets: [500]}
qa:
  questions: {generated: 0, captures: 3}
  strategies: [factkeep]
  cases: {max_tokens: 500}
loop: {tasks: 2, teacher_tasks: 5, model_tasks: 1, model_arms: [factkeep], model_steps: 2}
opmap:
  scenarios: [api.deploy_staging, script.sync_data, output.generated_rtk_filter, missing.schema]
  variants: 1
routing:
  folds: 2
guard: {worlds: 6}
voting:
  problems: 1
  digits: [2]
  ks: [2]
  steps: {products: 1, length: 1, draws: 3}
  simulation: {runs: 10}
