    - name: Run the whole suite
      id: suite
      uses: %uses
      continue-on-error: true # the next step decides
%{more}    - name: Fail, unless a Corrective Flow is to report it
      if: steps.suite.outcome != 'success' && (github.event_name == 'merge_group' || steps.suite.outputs.failure == '')
      run: exit 1
    outputs:
      commit: ${{ steps.suite.outputs.commit }}
      failure: ${{ steps.suite.outputs.failure }}
