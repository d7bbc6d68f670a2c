/**
 * Lets the event loop turn. A pass in this thread resolves without leaving the microtask queue, so without this no
 * abort could arrive. A timer would do, but browsers stretch nested timers to 4 ms.
 */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      // An open port would keep a Node process alive.
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
