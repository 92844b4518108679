# An AG-UI agent, such as one made for CopilotKit.
url: http://127.0.0.1:8000/
headers: {Accept: text/event-stream}
body:
  threadId: ${session_id}
  runId: ${uuid}
  messages: ${history}
  state: ${kept.state}
  tools: []
  context: []
  forwardedProps: {}
history_item: {id: "${uuid}", role: "${role}", content: "${content}"}
keep: {state: snapshot}
reply: >-
  (type == 'TEXT_MESSAGE_END' && `"\n"`)
  || ((type == 'TEXT_MESSAGE_CONTENT' || type == 'TEXT_MESSAGE_CHUNK') && delta)
  || outcome.interrupts[].message
tool_calls: >-
  (starts_with(type, 'TOOL_CALL') && {id: toolCallId, name: toolCallName, arguments: delta, result: content})
  || outcome.interrupts[?toolCallId].{id: toolCallId, approved: `false`, error: 'not approved'}
state: type(snapshot) == 'object' && snapshot
usage: "usage && {input_tokens: sum(usage[].inputTokens), output_tokens: sum(usage[].outputTokens)}"
error: type == 'RUN_ERROR' && message
until: type == 'RUN_FINISHED'
