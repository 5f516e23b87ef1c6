const SILENCE_MS = 10_000;

/** Report a stream's loudness from 0 to 1, and whether it has been dead silent for a while. Returns how to stop. */
export function watchLevel(stream, report) {
  const context = new AudioContext();
  const analyser = new AnalyserNode(context, { fftSize: 4096 });
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  let heardAt = Date.now();
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    if (peak > 0 || context.state !== "running") heardAt = Date.now();
    report(Math.sqrt(peak), Date.now() - heardAt > SILENCE_MS);
  }, 100);
  return () => {
    clearInterval(timer);
    context.close();
  };
}
