use super::*;

views! {
    /// A page of the Outputs library.
    OutputList {
        /// The files on this page.
        Always items: Vec<Output<J>>,
        /// How many files there are on all pages.
        Always total: u64,
    }

    /// A file, as it is listed.
    Output {
        /// Its id.
        Always output_id: String,
        /// Its folder and name.
        Always path: String,
        /// Its media type.
        Always content_type: String,
        /// Its size.
        Always size_bytes: u64,
        /// When it last changed.
        Always updated_at: String,
        /// A line about it.
        Assumed description: String,
        /// The agent that saved it.
        Assumed agent_id: String,
    }

    /// A file's details, with a piece of its text or with its image.
    OutputPiece {
        /// Its id.
        Always output_id: String,
        /// Its folder and name.
        Always path: String,
        /// Its media type.
        Always content_type: String,
        /// The size of the whole file.
        Always size_bytes: u64,
        /// Its page on Endue.
        Always url: String,
        /// This piece, if the file is text.
        Maybe text: String,
        /// Where the next piece begins, if there is one.
        Maybe next_offset: u64,
        /// The picture, if the file is one.
        Assumed image: ImageBlock<J>,
    }

    /// An MCP image block.
    ImageBlock {
        /// The bytes, in base64.
        Always data: String,
    }

    /// A file that was saved.
    SavedOutput {
        /// Its id.
        Always output_id: String,
        /// Its folder and name.
        Always path: String,
        /// Its media type.
        Always content_type: String,
        /// Its size.
        Always size_bytes: u64,
        /// Its page on Endue.
        Always url: String,
        /// False if it replaced another.
        Always created: bool,
    }
}
