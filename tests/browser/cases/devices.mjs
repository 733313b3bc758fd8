// Finding what is wrong with a device, and acting on it.
import assert from "node:assert/strict";
import { act, ask, follow, press, region, saved, sees, statsIn, steer } from "../steps.mjs";

export async function regression(page, url) {
  await page.goto(url);
  await sees(page, "gpu1 has a warning");
  const card = page.getByRole("article").first();
  assert.match(await card.innerText(), /^gpu1[^]*triad is 4.5% below[^]*Since \d+ \w+ \d\d:\d\d/);
  await follow(card, "history");

  const history = region(page, "History");
  await sees(history, "baseline 3089 GB/s");
  assert.match(await history.locator(".legend").innerText(), /baseline and its band\s+warn/);
  await history.getByLabel("Siblings").check();
  await sees(history.locator(".legend"), "siblings");
  await history.getByRole("application").press("End");
  await sees(history.locator(".readout"), /2950 GB\/s · −4.5% against 3089 · warn.*gpu0 3089/);

  await act(page, "Accept baseline", "Accept", { Note: "new power limit" });
  await sees(history, "baseline 2950 GB/s");
  const [acceptance, ...more] = (await ask(url, "baselines")).items;
  assert.deepEqual(
    [acceptance.aliases, acceptance.metric, acceptance.note, more],
    [["gpu1"], "triad", "new power limit", []],
  );
  await follow(page, "Overview");
  await sees(page, "All 2 GPUs are healthy");
}

export async function largeLoss(page, url) {
  await page.goto(`${url}/#/devices/gpu0`);
  const row = page.locator(".series-list .figure-row", { hasText: "−49.0%" }).first();
  const figure = await row.locator(".figure").boundingBox();
  const loss = await row.locator(".delta").boundingBox();
  assert.ok(figure.x + figure.width <= loss.x, JSON.stringify({ figure, loss }));
}

export async function zoom(page, url) {
  await page.goto(`${url}/#/devices/gpu0`);
  const history = region(page, "History");
  await sees(history, "6 results");
  await history.locator(".u-over").hover();
  const box = await history.locator(".u-over").boundingBox();
  await page.mouse.move(box.x + 2, box.y + 50);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + 50, { steps: 4 });
  await page.mouse.up();
  await sees(history, /^[1-5] results?\./);
  await page.reload();
  await sees(history, /^[1-5] results?\./);
  await press(history, "All");
  await sees(history, "6 results");
}

export async function leaving(page, url) {
  const history = region(page, "History");
  const siblings = history.getByLabel("Siblings");
  // The old view changes its state after the address has changed, and before the browser tells of that.
  const leaveFor = (address) =>
    siblings.evaluate((box, hash) => {
      box.ownerDocument.location.hash = hash;
      box.click();
    }, address);
  await page.goto(`${url}/#/devices/gpu0`);
  await sees(history, "2 results");
  await siblings.check();
  await page.waitForURL(/gpu0\?series=\d+&siblings=/);

  const { items } = await ask(url, "series?device=gpu0&informational=false");
  const other = items.find(({ id }) => !page.url().includes(`series=${id}&`)).id;
  await leaveFor(`#/devices/gpu0?series=${other}`);
  await history.locator(`[aria-current][href$="series=${other}"]`).waitFor();

  await leaveFor("#/devices/gpu1");
  await page.getByRole("heading", { name: "gpu1", exact: true }).waitFor();
  await page.goBack();
  await history.locator(`[aria-current][href$="series=${other}"]`).waitFor();
}

export async function fault(page, url) {
  await page.goto(url);
  await sees(page, "Nothing has been measured yet");
  await steer("monitor.GPU-1", { xids: [48] });
  await sees(page, "gpu1 is failing");
  await follow(page, "gpu1");
  await sees(page.locator(".callout"), "Xid 48");
  assert.match(await saved(page, "Vendor report"), /GPU-1[^]*Xid 48/);

  await act(page, "Pause", "Pause", { Note: "for a reset" });
  await sees(page, "by operator: for a reset");
  assert.equal((await ask(url, "devices/gpu1")).state, "paused");
  await act(page, "Resume", "Resume");
  assert.deepEqual((await ask(url, "devices/gpu1")).pauses, []);

  await act(page, "Clear", "Clear", { Note: "card was reset" });
  await sees(region(page, "Past faults and findings"), "card was reset");
  assert.notEqual((await ask(url, "devices/gpu1")).verdict, "fail");
}

export async function machineFault(page, url) {
  await page.goto(url);
  await sees(page, "No one device is to blame");
  await act(page, "Clear", "Clear", { Note: "IOMMU set to pass-through" });
  await page.getByRole("button", { name: "Clear…" }).waitFor({ state: "detached" });
  const { reasons, devices } = await ask(url, "health");
  assert.deepEqual([reasons, devices.flatMap((device) => device.reasons.map(({ code }) => code))], [[], ["crash"]]);

  // Clearing the machine's would end a card's own wrong output too, so it takes a tick.
  await steer("task.GPU-0.gemm", { state: "wrong" });
  for (const benchmark of ["gemm", "allreduce"])
    await fetch(`${url}/v1/jobs?wait=60`, { method: "POST", body: JSON.stringify({ benchmark }) });
  await page.reload();
  await press(page, "Clear…");
  assert.equal(await page.getByLabel("wrong output, also on gpu0").isChecked(), false);
}

/** The readings that are shown at once, and those that are folded. */
async function readingsIn(scope) {
  const shown = await statsIn(scope);
  await scope.getByText("Other readings").click();
  return [shown, await statsIn(scope.locator(".readings details"))];
}

export async function readings(page, url) {
  await page.goto(`${url}/#/devices/gpu0`);
  const [known, others] = await readingsIn(region(page, "Readings"));
  assert.deepEqual(known, [
    "Temperature: 50 °C",
    "Memory temperature: 38 °C",
    "Power: 300 of 700 W",
    "SM clock: 345 of 1980 MHz",
    "Memory in use: 0 B of 80 GiB",
    "Clocks held down by: its power limit",
    "PCIe link: Gen 5 x16",
    "NVLinks up: 18 of 18",
    "ECC errors: none",
    "Remapped rows: none",
  ]);
  for (const fact of ["ECC mode: on", "Recovery action: none needed", "Fabric ready: yes", "Tensor activity: 0%"])
    assert.ok(others.includes(fact), `${fact} in ${others}`);
  await page.goto(`${url}/#/results/1`);
  const [run, more] = await readingsIn(region(page, "During the run"));
  // So short a run may have had no reading under load, and so no mean clock.
  assert.deepEqual(
    run.filter((fact) => !fact.startsWith("Mean SM clock")),
    [
      "Highest temperature: 50 °C",
      "Highest power: 300 of 700 W",
      "Memory clock: 2619 MHz",
      "Throttled: none",
      "Clocks held down by: its power limit",
      "PCIe link: Gen 5 x16",
      "New ECC errors: none",
    ],
  );
  assert.doesNotMatch(more.join(), /due/);

  // A reading of which the dashboard knows only what the daemon declares.
  const amend = (path, change) =>
    page.route(`**/v1/${path}`, async (route) => {
      const json = await ask(url, path);
      change(json);
      await route.fulfill({ json });
    });
  await amend("readings", (json) => json.readings.push({ name: "fan", type: "gauge", unit: "ratio", label: "Fan" }));
  await amend("devices/gpu0", (json) => (json.telemetry.fan = 0.4));
  await page.goto(`${url}/#/devices/gpu0`);
  await page.reload();
  assert.deepEqual(await readingsIn(region(page, "Readings")), [known, [...others, "Fan: 40%"]]);

  await amend("results/1", (json) => Object.assign(json.telemetry, { pcie_width: 8, loaded_readings: 1 }));
  await page.goto(`${url}/#/results/1`);
  assert.deepEqual(await statsIn(page.locator(".unusual")), ["PCIe link: Gen 5 x8 where it once had Gen 5 x16"]);
}
