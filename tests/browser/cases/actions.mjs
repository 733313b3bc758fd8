// Clearing, retiring, accepting and excluding, and the tokens that they need.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { act, ask, press, region, sees, steer } from "../steps.mjs";

async function openCodes(url, device) {
  return [...new Set((await ask(url, `devices/${device}`)).reasons.map(({ code }) => code))].sort();
}

async function offered(page, url, device) {
  await page.goto(`${url}/#/devices/${device}`);
  await page.getByRole("heading", { name: device, exact: true }).waitFor();
  return page.getByRole("button", { name: /^(Clear|Retire)…/ }).allInnerTexts();
}

async function confirm(page, name) {
  await press(page.getByRole("dialog"), name);
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

export async function clearAndRetire(page, url) {
  const dialog = page.getByRole("dialog");
  const before = await openCodes(url, "gpu2");
  assert.deepEqual(before, ["behind_siblings", "crash", "regression", "xid_63", "xid_94"]);
  assert.deepEqual(await offered(page, url, "gpu2"), ["Clear…"]);
  await press(page, "Clear…");
  assert.deepEqual(await dialog.locator("label:has(:checked)").allInnerTexts(), ["xid 63", "xid 94"]);
  await steer("monitor.GPU-2", { xids: [48] });
  await sees(page.locator(".callout"), "Xid 48");
  await confirm(page, "Clear");
  assert.deepEqual(await openCodes(url, "gpu2"), [...before.slice(0, 3), "xid_48"]);

  await page.locator(".callout", { hasText: "Xid 63" }).waitFor({ state: "detached" });
  await press(page, "Clear…");
  await dialog.getByLabel("xid 48").uncheck();
  assert.ok(await dialog.getByRole("button", { name: "Clear" }).isDisabled());
  await dialog.getByLabel("crash").check();
  await confirm(page, "Clear");
  assert.deepEqual(await openCodes(url, "gpu2"), ["behind_siblings", "regression", "xid_48"]);

  // Its losses are from a version of the benchmark that has gone.
  await page.locator(".callout").getByText("crash").waitFor({ state: "detached" });
  await press(page, "Clear…");
  await dialog.getByLabel("xid 48").uncheck();
  await dialog.getByLabel("regression").check();
  await confirm(page, "Clear");
  assert.deepEqual(await openCodes(url, "gpu2"), ["behind_siblings", "xid_48"]);

  assert.deepEqual(await offered(page, url, "gpu1"), []);
  await sees(page, "The driver can no longer reach the GPU");
  assert.equal((await ask(url, "devices/gpu0")).state, "paused");
  assert.deepEqual(await offered(page, url, "gpu0"), ["Retire…"]);
  assert.equal(await page.getByRole("button", { name: "Run a quick check" }).count(), 0);
  await act(page, "Retire", "Retire");
  await page.getByRole("button", { name: "Retire…" }).waitFor({ state: "detached" });
  assert.equal((await ask(url, "devices/gpu0")).state, "retired");
}

async function accepting(page, url) {
  const dialog = page.getByRole("dialog");
  const history = region(page, "History");
  const { items: all } = await ask(url, "series?device=gpu0&informational=false");
  const triad = all.find(({ metric }) => metric === "triad").id;
  const moved = async () =>
    (await ask(url, "series?device=gpu0&informational=false")).items.filter(
      ({ baseline }, index) => baseline !== all[index].baseline,
    ).length;
  await page.goto(`${url}/#/devices/gpu0?series=${triad}`);
  await press(page, "Accept all…");
  assert.match(await dialog.getByRole("row", { name: "triad" }).innerText(), /result 6\s+3089\s+2935\s+−5.0%/);
  await sees(dialog, `${all.length} figures to accept`);
  await steer("task.GPU-0", { factor: 0.91 });
  await fetch(`${url}/v1/jobs?wait=60`, { method: "POST", body: '{"benchmark": "bandwidth"}' });
  await dialog.getByLabel("Note").fill("driver <b>590");
  await confirm(page, "Accept");
  await sees(history, "baseline 2935 GB/s");
  await sees(history, /3089 → 2935 GB\/s · driver <b>590/);
  assert.deepEqual([await moved(), await openCodes(url, "gpu0")], [all.length, ["regression"]]);

  await press(history, "Undo…");
  await dialog.getByLabel("Note").fill("it was the fan");
  assert.equal(await dialog.locator("tbody tr").count(), 1);
  await dialog.getByLabel("accepted with it").check();
  assert.equal(await dialog.locator("tbody tr").count(), all.length);
  await dialog.getByLabel("accepted with it").uncheck();
  await confirm(page, "Undo");
  await sees(history, /Undone .* · it was the fan/);
  assert.equal(await moved(), all.length - 1);

  // Job 6 has only that one figure left to accept.
  await page.goto(`${url}/#/jobs/6`);
  await press(page, "Accept baselines…");
  await sees(dialog, `1 figure to accept · ${all.length - 1} within the margin`);
  await confirm(page, "Accept");
  await press(page, "Accept baselines…");
  await sees(dialog, "Nothing to accept");
  assert.ok(await dialog.getByRole("button", { name: "Accept" }).isDisabled());
  await dialog.getByLabel("the other GPUs").check();
  await sees(dialog, "its baseline stays · no longer held to the other GPUs");
  await confirm(page, "Cancel");
  await press(page.locator("#notice"), "Undo…");
  await confirm(page, "Undo");
  assert.equal(await moved(), all.length - 1);
  return triad;
}

export async function acceptAndNotes(page, url) {
  const series = await accepting(page, url);
  await page.goto(`${url}/#/results/7`);
  await sees(page, "Parameters and versions");
  await fetch(`${url}/v1/results/7/exclude`, { method: "POST", body: '{"note": "a hot day"}' });
  await act(page, "Exclude", "Exclude");
  await sees(page, "Excluded: a hot day");
  await page.goto(`${url}/#/devices/gpu0?series=${series}`);
  const history = region(page, "History");
  await sees(history, "7 results");
  await history.getByRole("application").press("End");
  await sees(history.locator(".readout"), "excluded: a hot day");
}

export async function tokens(page, url) {
  const node = `${process.env.SCRIPTED_MACHINE}/..`;
  const prompt = page.getByRole("dialog", { name: "token" });
  async function enter(text) {
    await prompt.getByLabel("Token").fill(text);
    await press(prompt, "Use token");
  }
  const polled = (status) =>
    page.waitForResponse((reply) => reply.request().method() === "GET" && reply.status() === status);
  await page.goto(`${url}/#/devices/gpu0`);
  await enter("reader-0123456789abcdef");
  await press(page, "Run a quick check");
  await enter("writer-0123456789abcdeX");
  await sees(prompt, "This machine does not know that token.");
  assert.doesNotMatch(await prompt.innerText(), /Bearer|Authorization/);
  await enter("reader-0123456789abcdef");
  await sees(prompt, "That token may not make changes.");
  await enter("writer-0123456789abcdeX");
  await sees(prompt, "does not know");
  await confirm(page, "Cancel");
  await sees(page.locator("#notice"), "This needs a write token.");
  await polled(200);

  await press(page, "Pause…");
  await page.getByLabel("Resume by itself").focus();
  await writeFile(`${node}/etc/read`, "rotated-0123456789abcdef\n");
  process.kill(Number(await readFile(`${node}/pid`)), "SIGHUP");
  await sees(page.locator("#connection"), "This machine needs a token. What you see is stale");
  await polled(401);
  await page.keyboard.type("soon");
  assert.deepEqual([await page.getByLabel("Resume by itself").inputValue(), await prompt.count()], ["soon", 0]);
  await confirm(page, "Cancel");
  await press(page, "Enter token…");
  await enter("rotated-0123456789abcdef");
  await page.locator("#connection").waitFor({ state: "hidden" });

  // A good token is kept though its request is refused for another reason, which is shown at its field.
  await press(page, "Pause…");
  await page.getByLabel("Resume by itself").fill("soon");
  await press(page, "Pause");
  await enter("writer-0123456789abcdef");
  await page.locator("[name=expires][aria-invalid]").fill("1h");
  await confirm(page, "Pause");
  await sees(page, "by operator");
  return /status of 4(01|03|22)/;
}
