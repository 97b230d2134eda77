      - name: Prove red, then green
        id: tdd
        uses: %uses
        continue-on-error: true # the judge decides
%{env}      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: kernel-evidence-${{ github.run_attempt }}
          path: ${{ steps.tdd.outputs.evidence-path }}
          if-no-files-found: error
