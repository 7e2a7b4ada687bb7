"""Times how long headless Chromium takes to open a report, and can save a screenshot of it."""

import argparse
import shutil
import statistics
import time
from pathlib import Path

from playwright.sync_api import sync_playwright


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("--unit", type=int, default=0, help="the unit to show")
    parser.add_argument("--screenshot", type=Path, help="a PNG file for the first screen")
    args = parser.parse_args()
    seconds, cpu = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(5):
            page = browser.new_page(viewport={"width": 1440, "height": 940})
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            start = time.perf_counter()
            page.goto(f"{args.report.resolve().as_uri()}#unit-{args.unit}")
            page.wait_for_selector("body[data-ready]")
            page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
            seconds.append(time.perf_counter() - start)
            metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
            cpu.append(metrics["ProcessTime"])
            if args.screenshot:
                page.screenshot(path=args.screenshot)
            page.close()
    print(f"{args.report.stat().st_size / 1e6:.2f} MB, painted after a median of {statistics.median(seconds):.2f} s")
    print(f"The page's process used a median of {statistics.median(cpu):.2f} s of CPU time")


if __name__ == "__main__":
    main()
