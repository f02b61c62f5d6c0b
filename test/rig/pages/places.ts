// Places that a chat can be in, other than the page's own tree.

export function moveIntoShadowRoot(app: HTMLElement) {
  const host = document.createElement('chat-widget');
  app.before(host);
  host.attachShadow({ mode: 'open' }).append(document.querySelector('link')!.cloneNode(), app);
}

/** Shows this same page in a frame, away from the window's corner, and passes on its `window.chat`. */
export function showInFrame(app: HTMLElement) {
  const frame = document.createElement('iframe');
  frame.src = location.href;
  frame.style.cssText = 'position: fixed; left: 120px; top: 60px; width: 820px; height: 620px';
  app.replaceWith(frame);
  Object.defineProperty(window, 'chat', { get: () => frame.contentWindow!.chat });
}

/** Puts the box in a wrapper that is 300 pixels wider, and that draws nothing. */
export function wrapWider(box: HTMLElement) {
  const wrapper = document.createElement('div');
  wrapper.style.cssText = 'width: 900px; margin: 0 auto';
  box.style.width = '600px';
  box.before(wrapper);
  wrapper.append(box);
}
