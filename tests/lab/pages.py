"""Steps that several browser tests take."""

from playwright.sync_api import expect


def open_run(page, lab, name):
    page.goto(lab.address)
    page.get_by_label("Open a run").select_option(name)
    expect(page.locator("#arena button").first).to_be_visible()


def fill_form(page, **fields):
    """Fill in the form, the experiment first since it fills the rest."""
    for name, value in fields.items():
        field = page.locator(f"#run-form [name={name}]")
        if isinstance(value, str):
            field.select_option(value)
        else:
            field.clear()  # or Playwright adds to a number in Firefox
            field.fill(str(value))


def start_run(page, **fields):
    fill_form(page, **fields)
    page.get_by_role("button", name="Start").click()
