import { createHmac, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { expect, test, type Page } from "@playwright/test";
import Provider from "oidc-provider";
import { button, expectAccessible, newProduct, signIn } from "./fixtures";
import { freePort, PASSWORD, type Product } from "./product";

const SECRET = "a secret+with/signs";
const groups: Record<string, string[]> = { ada: ["platform"], eve: [], ty: ["typo"] };
const mails: string[] = [];

let product: Product;
let provider: ReturnType<Provider["listen"]>;
let issuer: string;

/** A real provider, with pages of our own: those that it has for development load a font from the internet. */
function startProvider(port: number) {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const oidc = new Provider(issuer, {
    clients: [{ client_id: "croniq", client_secret: SECRET, redirect_uris: [`${product.url}/v1/auth/oidc/callback`] }],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["for this test"] },
    pkce: { required: () => true },
    claims: { profile: ["preferred_username", "groups"], email: ["email", "email_verified"] },
    features: { devInteractions: { enabled: false } },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    findAccount: (_, id) => ({
      accountId: id,
      claims: () => ({ sub: id, preferred_username: id, groups: groups[id] }),
    }),
  });
  oidc.use(async (context, next) => {
    const accountId = context.query.account as string | undefined;
    if (!context.path.startsWith("/interaction/")) {
      await next();
    } else if (!accountId) {
      context.body = `<form><label>Account <input name="account"></label><button>Continue</button></form>`;
    } else {
      const grant = new oidc.Grant({ accountId, clientId: "croniq" });
      grant.addOIDCScope("openid profile email");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      context.redirect(await oidc.interactionResult(context.req, context.res, result));
    }
  });
  return oidc.listen(port, "127.0.0.1");
}

function receiveMail(socket: Socket) {
  let mail: string | undefined;
  socket.on("error", () => socket.destroy()).write("220 ready\r\n");
  socket.on("data", (data) => {
    if (mail === undefined) {
      mail = String(data).startsWith("DATA") ? "" : undefined;
      socket.write(mail === undefined ? "250 ok\r\n" : "354 go on\r\n");
    } else if ((mail += String(data)).endsWith("\r\n.\r\n")) {
      mails.push(mail.replaceAll("=\r\n", ""));
      mail = undefined;
      socket.write("250 ok\r\n");
    }
  });
}

const mailServer = createServer(receiveMail);

async function openMailedLink(page: Page) {
  await expect.poll(() => mails.length).toBe(1);
  const link = /http:\S+#\w+/.exec(mails.pop() ?? "")?.[0] ?? "";
  expect(link).toContain(`${product.url}/`);
  await page.goto(link);
}

function codeOf(secret: string) {
  const bits = secret.replace(/./g, (letter) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
  );
  const step = Buffer.alloc(8);
  step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)));
  const hash = createHmac("sha1", Buffer.from(bits.match(/.{8}/g)?.map((byte) => parseInt(byte, 2)) ?? []))
    .update(step)
    .digest();
  return String((hash.readUInt32BE(hash.readUInt8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

async function throughProvider(page: Page, account: string) {
  await page.getByRole("link", { name: "Sign in with Acme" }).click();
  await page.getByLabel("Account").fill(account);
  await button(page, "Continue").click();
}

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  product = await newProduct();
  const port = await freePort();
  // Another site than Croniq's, as it is in real life, which matters to cookies.
  issuer = `http://localhost:${port}`;
  provider = startProvider(port);
  const mailPort = await freePort();
  await once(mailServer.listen(mailPort, "127.0.0.1"), "listening");
  product.env.CRONIQ_OIDC_CLIENT_SECRET = SECRET;
  product.write(
    "Croniqfile",
    `server { app_url ${product.url} }
    smtp { host 127.0.0.1; port ${mailPort}; security none; from croniq@example.com }
    oidc { issuer ${issuer}; client_id croniq; provider_name Acme; group platform { role admin }; group typo { team shopp viewer } }
    job file:report { disabled }`,
  );
  await product.server();
});

test.afterAll(async () => {
  provider.close();
  mailServer.close();
  await product.close();
});

test("single sign-on leads back to the page, and lets the command line in", async ({ page }) => {
  const login = product.command("login");
  await page.goto(`${product.url}/command-line`);
  await expect(page.getByRole("link", { name: "Sign in with Acme" })).toBeVisible();
  await expectAccessible(page);
  await throughProvider(page, "ada");
  await expect(page.getByRole("link", { name: "ada", exact: true })).toBeVisible();

  await expect.poll(login).toContain("enter the code");
  await page.getByLabel("Code").fill("0000-0000-0000-0000");
  await button(page, "Approve").click();
  await expect(page.getByText("No command waits with this code")).toBeVisible();
  await page.getByLabel("Code").fill(/code (\S+)/.exec(login())?.[1] ?? "");
  await button(page, "Approve").click();
  await expect.poll(login).toContain("as ada");

  await page.goto(`${product.url}/account`);
  await expect(page.getByRole("row", { name: /Single sign-on.*This one/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /croniq login/ })).toBeVisible();
  await expect(page.getByLabel("Current password")).toBeHidden();
});

test("a group that leads to no team is reported, and its member is asked for nothing", async ({ page }) => {
  await page.goto(product.url);
  const refused: string[] = [];
  page.on("response", (answer) => answer.status() === 403 && refused.push(answer.url()));
  await throughProvider(page, "ty");
  await expect(page.getByRole("main")).toHaveText("You are in no team yet. Ask a team's admin to add you.");
  await expect.poll(product.command("doctor"), { timeout: 30_000 }).toContain("the team 'shopp'");
  expect(refused).toEqual([]);
});

test("somebody is invited, sets up an app, and resets a lost password @long", async ({ page, browser }) => {
  await signIn(page, `${product.url}/admin/users`);
  await button(page, "Invite").click();
  await page.getByLabel("Email").fill("bob@example.com");
  await button(page, "Send invitation").click();
  await expect(page.getByText("This link has been mailed.")).toBeVisible();

  const bob = await browser.newPage();
  await openMailedLink(bob);
  await bob.getByLabel("Username").fill("bob");
  await bob.getByLabel("Password").fill(PASSWORD);
  await bob.getByLabel("Once more").fill(PASSWORD);
  await button(bob, "Create account").click();
  await expect(bob.getByText("Your account is ready.")).toBeVisible();

  await signIn(bob, `${product.url}/account`, "bob");
  await button(bob, "Turn on").click();
  await expect(bob.getByRole("img", { name: "The secret as a QR code" })).toBeVisible();
  const [secret = "", recovery = ""] = await bob.locator(".copyable code").allTextContents();
  await bob.getByLabel("Code from the app").fill(codeOf(secret));
  await button(bob, "Confirm").click();
  await expect(bob.getByText("with 10 recovery codes left")).toBeVisible();

  const elsewhere = await browser.newPage();
  await elsewhere.goto(product.url);
  await button(elsewhere, "Forgot your password?").click();
  await elsewhere.getByLabel("Username or email").fill("bob@example.com");
  await button(elsewhere, "Mail a link").click();
  await openMailedLink(elsewhere);
  await elsewhere.getByLabel("Password").fill("another passphrase");
  await elsewhere.getByLabel("Once more").fill("another passphrase");
  await button(elsewhere, "Change password").click();
  await elsewhere.getByRole("link", { name: "Sign in", exact: true }).click();
  await elsewhere.getByLabel("Username").fill("bob");
  await elsewhere.getByLabel("Password").fill("another passphrase");
  await elsewhere.keyboard.press("Enter");
  await elsewhere.getByLabel("Code").fill(recovery.slice(0, recovery.indexOf("\n")));
  await elsewhere.keyboard.press("Enter");
  await expect(elsewhere.getByRole("link", { name: "bob", exact: true })).toBeVisible();
  await Promise.all([bob.close(), elsewhere.close()]);
});

test("a refusal is explained on the sign-in page", async ({ page }) => {
  await page.goto(product.url);
  await throughProvider(page, "eve");
  await expect(page.getByRole("alert")).toContainText("eve is in no group that has a role here");
});
