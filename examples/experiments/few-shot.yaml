# The thesis's third experiment: two ways to choose demonstrations, and two ways to show a goal.
goals: multiwoz
n: 100
system: {name: convlab, opens: true}
model: openai:gpt-3.5-turbo-instruct
strategy: {name: few-shot, k: 2}
matrix:
  strategy.retriever: [faiss, jaccard]
  strategy.goal_format: [prose, json]
