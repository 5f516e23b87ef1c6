import io

import pytest

from recordings.video.clips import encode_clip, probe_video
from recordings.video.settings import Edit, Format
from tests.recordings.video.making import make_video, number_in, numbers_shown

SEEK_AND_PLAY = """async (bytes) => {
    const video = document.body.appendChild(document.createElement("video"));
    const event = (name) => new Promise((done, fail) => {
        video.addEventListener(name, done, {once: true});
        video.onerror = () => fail(video.error.message);
    });
    video.muted = true;
    video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)], {type: "video/mp4"}));
    await event("loadeddata");
    const pen = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
    const rows = [];
    for (const time of [1.51, 0.21, 1.81]) {
        const shown = new Promise((done) => video.requestVideoFrameCallback(function check(_, frame) {
            Math.abs(frame.mediaTime - time) < 0.1 ? done() : video.requestVideoFrameCallback(check);
        }));
        video.currentTime = time;
        await Promise.all([event("seeked"), shown]);
        pen.drawImage(video, 0, 0);
        rows.push([...pen.getImageData(0, 180, video.videoWidth, 1).data].filter((_, i) => i % 4 === 0));
    }
    await Promise.all([event("ended"), video.play()]);
    return {rows, seconds: video.duration, size: [video.videoWidth, video.videoHeight]};
}"""
RECORD = """async (mimeType) => {
    const canvas = document.body.appendChild(document.createElement("canvas"));
    const pen = canvas.getContext("2d");
    const recorder = new MediaRecorder(canvas.captureStream(), {mimeType});
    const chunks = [];
    recorder.ondataavailable = (event) => chunks.push(event.data);
    recorder.start(100);
    for (let i = 0; i < 20 || chunks.length < 3; i++) {
        if (i === 10) canvas.width = 200;
        pen.fillStyle = `hsl(${i * 9} 80% 50%)`;
        pen.fillRect(0, 0, canvas.width, canvas.height);
        await new Promise((done) => setTimeout(done, 40));
    }
    await new Promise((done) => { recorder.onstop = done; recorder.stop(); });
    return [...new Uint8Array(await new Blob(chunks).arrayBuffer())];
}"""


def test_chromium_seeks_a_clip_to_the_frame_and_plays_it_to_the_end(browser):
    page, out = browser.new_page(), io.BytesIO()
    if not page.evaluate("document.createElement('video').canPlayType('video/mp4; codecs=\"avc1.64001e\"')"):
        pytest.skip("This build of Chromium has no H.264.")
    encode_clip(io.BytesIO(make_video(3)), out, "a.mp4", Format(360), Edit(1000))
    seen = page.evaluate(SEEK_AND_PLAY, list(out.getvalue()))
    assert [number_in(row) for row in seen["rows"]] == [75, 36, 84]
    assert (seen["seconds"], seen["size"]) == (pytest.approx(2, abs=0.03), [640, 360])


def test_a_recording_made_by_chromium_becomes_a_clip(browser):
    file, out = io.BytesIO(bytes(browser.new_page().evaluate(RECORD, "video/webm"))), io.BytesIO()
    assert probe_video(file, "a.webm").duration_ms is None
    duration_ms = encode_clip(file, out, "a.webm", Format(360, 10), Edit())
    assert len(numbers_shown(out.getvalue())) == duration_ms / 100 > 0
