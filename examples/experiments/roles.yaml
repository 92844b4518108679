# The thesis's second experiment: four roles, beside a rule-based user.
goals: multiwoz
n: 100
system: {name: convlab, opens: true}
model: openai:gpt-3.5-turbo-instruct
strategy: {name: zero-shot, level: 5}
matrix:
  strategy.role: [tourist, simulator, friendly, impatient]
variants:
  baseline: {strategy: agenda}
