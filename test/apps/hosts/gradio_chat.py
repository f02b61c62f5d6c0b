"""Gradio's ChatInterface in front of the OpenAI-compatible server whose address is the first argument."""

import base64
import json
import sys
from pathlib import Path

import gradio as gr
import httpx


def file_part(path):
    data = base64.b64encode(Path(path).read_bytes()).decode()
    return {"type": "file", "file": {"filename": Path(path).name, "file_data": f"data:text/plain;base64,{data}"}}


def respond(message, history):
    earlier = [
        {"role": past["role"], "content": [part for part in past["content"] if part["type"] == "text"]}
        for past in history
    ]
    content = [{"type": "text", "text": message["text"]}] if message["text"] else []
    content += [file_part(path) for path in message["files"]]
    body = {"model": "stand-in", "stream": True, "messages": [*earlier, {"role": "user", "content": content}]}

    reasoning = ""
    reply = ""
    with httpx.stream("POST", f"{sys.argv[1]}/v1/chat/completions", json=body, timeout=None) as response:
        for line in response.iter_lines():
            if not line.startswith("data: {"):
                continue
            delta = json.loads(line.removeprefix("data: "))["choices"][0]["delta"]
            reasoning += delta.get("reasoning_content") or ""
            reply += delta.get("content") or ""
            shown = []
            if reasoning:
                thought = {"title": "Thinking", "status": "done" if reply else "pending"}
                shown.append(gr.ChatMessage(reasoning, metadata=thought))
            if reply:
                shown.append(gr.ChatMessage(reply))
            if shown:
                yield shown


gr.ChatInterface(respond, multimodal=True, save_history=True).launch()
