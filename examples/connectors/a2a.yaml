# An A2A 1.0 agent, over JSON-RPC. The URL is the one in its agent card.
url: http://127.0.0.1:9999/
headers: {A2A-Version: "1.0"}
body:
  jsonrpc: "2.0"
  id: ${uuid}
  method: SendMessage
  params:
    message:
      role: ROLE_USER
      messageId: ${uuid}
      contextId: ${session_id}
      taskId: ${kept.task}
      parts: [{text: "${message}"}]
session_id: result.task.contextId || result.message.contextId
keep:
  # A task goes on only while it waits for the user.
  task: result.task.status.state == 'TASK_STATE_INPUT_REQUIRED' && result.task.id
reply: result.[message.parts[].text, task.artifacts[].join('', parts[].text), task.status.message.parts[].text][] | [?@]
error: error || (result.task.status.state == 'TASK_STATE_FAILED' && result.task.status.[state, message.parts[].text][])
