# OpenAI's Responses API, or a server that speaks it. Choose the model with --set system.body.model=NAME.
url: https://api.openai.com/v1/responses
headers:
  Authorization: Bearer ${OPENAI_API_KEY}
body:
  model: gpt-4.1-mini
  instructions: You take orders for a pizzeria.
  input: ${history}
  store: false
  stream: true
reply: >-
  (type == 'response.content_part.done' && `"\n"`)
  || ((type == 'response.output_text.delta' || type == 'response.refusal.delta') && delta)
tool_calls: >-
  response.output[?type == 'mcp_call' || type == 'function_call']
  .{id: id, name: name, arguments: arguments, result: output, error: error}
usage: response.usage
error: response.error || response.incomplete_details || (type == 'error' && @)
until: type == 'response.completed'
