// The part of a chat that a component leaves to its host: the call to the model.

const dataUrlOf = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(file);
  });

export async function userMessage(text, files) {
  const content = text ? [{ type: 'text', text }] : [];
  for (const file of files)
    content.push({ type: 'file', file: { filename: file.name, file_data: await dataUrlOf(file) } });
  return { role: 'user', content };
}

/** Yields the deltas of the reply to `messages`. */
export async function* complete(messages) {
  const response = await fetch('/v1/chat/completions', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ model: 'stand-in', stream: true, messages }),
  });
  let unread = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (unread + text).split('\n\n');
    unread = events.pop();
    for (const event of events) {
      if (event !== 'data: [DONE]') yield JSON.parse(event.slice('data: '.length)).choices[0].delta;
    }
  }
}
