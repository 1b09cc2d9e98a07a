"use strict";
// Steps through the films of reports/folder/frames.py. Text only ever goes into text nodes.
{
  const make = (tag, className, ...children) => {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  };

  const drawStrokes = (cells) => {
    const holder = make("div");
    holder.innerHTML = '<svg viewBox="0 0 100 100"></svg>';
    const svg = holder.firstChild;
    for (const [text, style] of cells) {
      const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
      path.setAttribute("d", text);
      path.dataset.style = style;
    }
    return svg;
  };

  const drawCell = ([text, style, note]) => {
    const cell = make("i", "", make("b", "", text), ...(note ? [make("small", "", note)] : []));
    cell.dataset.style = style;
    return cell;
  };

  const drawPart = ([look, , columns, label, across, down], cells) => {
    const part = make("div", `v-part v-${look}${columns ? " v-grid" : ""}${down.length ? " v-down" : ""}`);
    part.style.setProperty("--columns", columns);
    if (label) part.append(make("span", "v-label", label));
    for (const [name, names] of [["v-across", across], ["v-rows", down]]) {
      if (names.length) part.append(make("div", name, ...names.map((each) => make("span", "", each))));
    }
    part.append(look === "strokes" ? drawStrokes(cells) : make("div", "v-cells", ...cells.map(drawCell)));
    return part;
  };

  const drawFrame = (film, number) => {
    const cells = [];
    for (const changed of film.changes.slice(0, number + 1)) {
      for (let k = 1; k < changed.length; k += 2) cells[changed[k]] = film.cells[changed[k + 1]];
    }
    return film.layouts[film.changes[number][0]].map((head) => drawPart(head, cells.splice(0, head[1])));
  };

  const seatMark = (seat) => {
    const mark = make("span", "v-seat");
    mark.dataset.seat = seat;
    return mark;
  };

  const inWords = (command) => (command ? command.split(" ").flatMap((word) => [" ", make("span", "", word)]).slice(1) : []);

  const KEYS = { ArrowLeft: "back", ArrowRight: "on", Home: "start", End: "end", t: "thrown", p: "earlier", n: "later" };

  const bringToLife = (root) => {
    const find = (selector) => root.querySelector(selector);
    const button = (name) => find(`[data-do=${name}]`);
    const games = JSON.parse(find("script").textContent);
    const [choice, slider, list, stage] = ["select", "input", ".v-moves", ".v-stage"].map(find);
    let game, at;

    const show = (wanted) => {
      at = Math.max(0, Math.min(wanted, game.moves.length));
      stage.replaceChildren(...drawFrame(game.film, at));
      // A drawing that shrinks would pull the buttons from under the pointer.
      stage.style.minHeight = `${stage.offsetHeight}px`;
      const [seat, said, effect, grade, isMistake, best, solve] = game.moves[at - 1] ?? [];
      const words = at
        ? [make("strong", "", `Move ${game.earlier + at}`), " ", seatMark(seat), ` ${game.names[seat]}: ${said}${effect && `, ${effect}`}`]
        : [game.start];
      if (grade) words.push(make("span", `v-grade${isMistake ? " v-mistake" : ""}`, `It ${grade}.`));
      if (best) words.push(make("span", "v-best", `Best: ${best}`));
      find(".v-now").replaceChildren(...words);
      find(".v-solve").replaceChildren(...inWords(solve));
      root.dataset.frame = slider.value = at;
      slider.setAttribute("aria-valuetext", at ? `Move ${game.earlier + at}: ${said}` : "Start");
      for (const name of ["start", "back"]) button(name).setAttribute("aria-disabled", at === 0);
      for (const name of ["on", "end"]) button(name).setAttribute("aria-disabled", at === game.moves.length);
      find("[aria-current]")?.removeAttribute("aria-current");
      const row = list.children[at - 1];
      row?.setAttribute("aria-current", "step");
      const top = row ? row.offsetTop : 0, bottom = top + (row ? row.offsetHeight : 0);
      list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
    };

    const listMove = ([seat, said, effect, grade, isMistake], k) => {
      const move = make("button", `v-move${isMistake ? " v-mistake" : ""}`,
        make("span", "v-number", game.earlier + k + 1), seatMark(seat), make("span", "", said), make("span", "v-remark", grade || effect));
      move.tabIndex = -1;
      move.addEventListener("click", () => show(k + 1));
      return make("li", "", move);
    };

    const open = (number) => {
      choice.value = number = (number + games.length) % games.length;
      game = games[number];
      stage.style.minHeight = "";
      slider.max = game.moves.length;
      list.replaceChildren(...game.moves.map(listMove));
      for (const key of ["result", "verdict"]) find(`.v-${key}`).textContent = game[key];
      find(".v-command").replaceChildren(...inWords(game.command));
      button("thrown").hidden = !game.thrown;
      find(".v-controls").hidden = !game.moves.length;
      show(game.moves.length);
    };

    const actions = {
      start: () => show(0),
      back: () => show(at - 1),
      on: () => show(at + 1),
      end: () => show(Infinity),
      thrown: () => game.thrown && show(game.thrown),
      earlier: () => open(Number(choice.value) - 1),
      later: () => open(Number(choice.value) + 1),
    };

    games.forEach((each, number) => {
      if (each.subject && each.subject !== games[number - 1]?.subject) {
        choice.appendChild(make("optgroup")).label = each.subject;
      }
      (each.subject ? choice.lastChild : choice).append(new Option(`${each.title} (game ${each.game_index})`, number));
    });
    find(".v-choice").hidden = games.length < 2;
    choice.addEventListener("change", () => open(Number(choice.value)));
    slider.addEventListener("input", () => show(Number(slider.value)));
    for (const name in actions) button(name).addEventListener("click", actions[name]);
    ("alone" in root.dataset ? document : root).addEventListener("keydown", (event) => {
      const name = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      if (!name || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      // Another game has other buttons, so the one in focus may go.
      if (name === "earlier" || name === "later") root.focus({ preventScroll: true });
      actions[name]();
    });
    root.classList.add("v-alive");
    open(0);
  };

  document.querySelectorAll(".viewer").forEach(bringToLife);
}
