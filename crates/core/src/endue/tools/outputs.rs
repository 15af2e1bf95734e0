use super::*;

tool! {
    /// A page of the files in the Outputs library, last changed first.
    list_outputs(ListOutputs) -> OutputList {
        access: Access::OAuth,
        effect: Read,
    }
    /// Keeps files with these words in their name or description.
    query: Option<String> [minLength: 1, maxLength: 200],
    /// Keeps files whose path begins with this, such as `/reports/`.
    path: Option<String> [minLength: 1, maxLength: 1024],
    /// Keeps the files that this agent saved.
    agent_id: Option<String> [minLength: 1, maxLength: 64],
    /// Which page. The first is 1.
    page: Option<u64> [minimum: 1],
    /// The size of a page. Endue's default is 20.
    limit: Option<u64> [minimum: 1, maximum: 50],
}

tool! {
    /// A file's details, with up to 40,000 characters of its text or with its image.
    read_output(ReadOutput) -> OutputPiece {
        access: Access::OAuth,
        effect: Read,
    }
    /// The file.
    output_id: String [minLength: 1, maxLength: 64],
    /// The previous piece's `next_offset`, unchanged.
    offset: Option<u64> [minimum: 0],
}

tool! {
    /// Saves text as a file. It fails if the path is taken, unless `overwrite` is true.
    save_output(SaveOutput) -> SavedOutput {
        access: Access::OAuth,
        effect: Write,
    }
    /// The folder and file name, such as `/reports/weekly.md`.
    path: String [minLength: 2, maxLength: 1024],
    /// All of the text. Endue takes about 900 KB.
    content: String,
    /// A text media type. Without it, Endue goes by the extension.
    content_type: Option<String> [maxLength: 100],
    /// A line that Endue shows beside the file.
    description: Option<String> [maxLength: 500],
    /// Replaces a file at the same path. Endue keeps the old text as a revision.
    overwrite: Option<bool>,
}
