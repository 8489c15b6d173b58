import { Button } from "./Button";
import { Copyable } from "./Copyable";
import { Dialog } from "./Dialog";
import { closeDialog, openDialog } from "./dialogs";

export function showSecret(title: string, secret: string): void {
  openDialog(
    <Dialog title={title}>
      <div className="form">
        <p>Copy it now. Only its hash is stored, so it cannot be shown again.</p>
        <Copyable text={secret} />
        <footer>
          <Button kind="primary" onClick={closeDialog}>
            Done
          </Button>
        </footer>
      </div>
    </Dialog>,
  );
}
