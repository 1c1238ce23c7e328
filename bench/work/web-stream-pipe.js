require('./_time')(1e6, async () => {
  let sent = 0;
  let seen = 0;
  const pull = (controller) => (sent++ < 1e6 ? controller.enqueue({ sent }) : controller.close());
  const transform = (row, controller) => controller.enqueue(row);
  await new ReadableStream({ pull })
    .pipeThrough(new TransformStream({ transform }))
    .pipeTo(new WritableStream({ write: () => void seen++ }));
  return seen;
});
