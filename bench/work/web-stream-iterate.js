require('./_time')(2e6, async () => {
  let sent = 0;
  let seen = 0;
  const pull = (controller) => (sent++ < 2e6 ? controller.enqueue(1) : controller.close());
  for await (const one of new ReadableStream({ pull })) seen += one;
  return seen;
});
