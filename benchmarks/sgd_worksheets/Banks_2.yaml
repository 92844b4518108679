# Model-written, after the schema of the Schema-Guided Dialogue corpus (Rastogi et al. 2020).
worksheets:
  bank:
    description: transfer money
    action: TransferMoney
    confirm: true
    fields:
      account_type:
        values: [checking, savings]
        required: true
        cues: [from, my]
        description: The user's account type, for a balance or a transfer
        action: CheckBalance
      transfer_amount: {type: money, required: true, description: The amount of money to transfer}
      recipient_name:
        {type: text, required: true, phrase: "to {}", description: The name of the recipient to transfer the money to}
      recipient_account_type:
        values: [checking, savings]
        dont_ask: true
        cues: [to, their, his, her]
        description: The account type of the recipient to transfer the money to
