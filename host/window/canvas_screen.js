// Drives a Window from Module.canvas, until the canvas leaves the page. The page may also set:
//   Module.seconds  to play that long at the fixed rate, and stop
//   Module.onStop   to be told when the program stops, with the cause if it failed
mergeInto(LibraryManager.library, {
  midgeShow: function (screen, title, width, height, rgba) {
    const canvas = Module['canvas'];
    const stop = Module['onStop'] || ((cause) => cause && err(cause));
    Object.assign(canvas, {width, height, tabIndex: 0, role: 'application', ariaLabel: UTF8ToString(title)});
    canvas.style.touchAction = 'none';
    canvas.focus({preventScroll: true});

    // The numbers are those of Key in input.h. Tab stays the browser's.
    const namedKeys = {ArrowLeft: 1, ArrowRight: 2, ArrowUp: 3, ArrowDown: 4, Enter: 13};
    const buttonKeys = [[1, 5], [4, 6], [2, 7]];
    const heldKeys = new Map();  // By place on the keyboard, as Shift may change a key's name while it is held.
    const release = (place) => {
      if (heldKeys.has(place)) _midgeKey(screen, heldKeys.get(place), false);
      heldKeys.delete(place);
    };
    canvas.onkeydown = (event) => {
      const key = event.key.length === 1 ? event.key.toLowerCase().charCodeAt(0) : namedKeys[event.key];
      if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (event.repeat) return;
      heldKeys.set(event.code, key);
      _midgeKey(screen, key, true);
    };
    canvas.onkeyup = (event) => release(event.code);
    canvas.onblur = () => heldKeys.forEach((key, place) => release(place));
    canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (!event.isPrimary) return;
      if (event.type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
      _midgePointer(screen, event.offsetX * width / canvas.clientWidth, event.offsetY * height / canvas.clientHeight);
      for (const [bit, key] of buttonKeys) _midgeKey(screen, key, (event.buttons & bit) !== 0);
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      event.preventDefault();
      _midgeWheel(screen, -event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3));
    };

    const isStill = Module['seconds'] !== undefined;
    let start;
    requestAnimationFrame(function frame(now) {
      if (!canvas.isConnected) return;
      if (start === undefined) start = now;
      const ending = _midgeDraw(screen, isStill ? Module['seconds'] : (now - start) / 1000, isStill);
      if (ending) return stop(UTF8ToString(ending));
      const pixels = new Uint8ClampedArray(HEAPU8.buffer, rgba, 4 * width * height);
      canvas.getContext('2d').putImageData(new ImageData(pixels, width, height), 0, 0);
      isStill ? stop('') : requestAnimationFrame(frame);
    });
  },
});
